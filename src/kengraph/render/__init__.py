"""Results as text, as GitHub annotations and in export formats. It is given results, and never asks the graph."""
