"""The problems, each as a `Landscape`, with the methods that need its own structure."""
