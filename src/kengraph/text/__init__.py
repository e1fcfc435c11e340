"""Plain text as search sees it: its words, and the passage that belongs to each node."""
