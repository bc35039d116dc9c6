"""Queries on road networks: routes by way of stops, tables, reach and alternatives."""
