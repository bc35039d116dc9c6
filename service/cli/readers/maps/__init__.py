"""Reads road maps into graphs: OpenStreetMap, GraphML and GeoJSON."""
