"""Commands for building the project and learning its weights."""
