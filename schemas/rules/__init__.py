"""The fields that are written in the rules language."""
