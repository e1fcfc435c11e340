"""The embedding models: which one a setting means, where its files come from, and how it turns text into vectors."""
