"""The HTTP API: Flask under gunicorn."""
