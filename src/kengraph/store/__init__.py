"""The index: its schema and all SQL. Everything in it is derived, so a corrupt or outdated one is simply rebuilt."""
