"""Recorded entities and relationships, and their file. They cannot be rebuilt, so nothing is guessed or dropped."""
