"""Plain depth-first searches, with no table and no move ordering: for teaching, and for checking the others."""
