"""The linear assignment problem."""
