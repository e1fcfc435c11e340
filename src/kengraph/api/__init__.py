"""The public API: what `kengraph` exports, and the modules here whose names have no underscore."""
