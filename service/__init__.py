"""HTTP, the `deepen` command and the playground."""
