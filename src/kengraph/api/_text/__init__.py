"""Results as compact text, for people and agents: `path:line` first, and always saying what was cut."""
