"""The algorithms, each written against the Model."""
