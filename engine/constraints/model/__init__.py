"""The constraint model, and the terms and the builder that make one."""
