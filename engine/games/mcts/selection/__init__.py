"""The selection rules: each is a `TreePolicy`."""
