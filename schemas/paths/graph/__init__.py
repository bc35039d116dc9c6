"""The `graph` problem type, and the forms in which its nodes, edges and weights may come."""
