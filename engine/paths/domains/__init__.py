"""The built-in spaces, and the methods that need their structure."""
