"""Notes: Markdown, reStructuredText and SiYuan files become facts, and their links are resolved."""
