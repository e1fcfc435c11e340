"""Recorded entities and relationships, and their file. They cannot be rebuilt, so nothing here guesses or drops."""
