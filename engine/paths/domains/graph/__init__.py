"""Weighted graphs, road networks among them."""
