"""The public API. `kengraph` exports `Project` with its results and errors; `kengraph.api.code` extracts from strings."""
