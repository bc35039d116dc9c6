"""Checks a request and turns it into engine objects; describes results."""
