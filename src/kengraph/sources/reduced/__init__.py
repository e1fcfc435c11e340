"""The formats that hold secrets, each with how it is reduced to its names. `sources.secrets` chooses among them."""
