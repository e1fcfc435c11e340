"""Answer questions from an index. Nothing here writes, or reads a file."""
