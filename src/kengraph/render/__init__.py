"""Render results as text, GitHub annotations and export formats. This package never queries the graph."""
