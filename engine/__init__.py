"""Search itself. It knows nothing of HTTP, JSON or Redis."""
