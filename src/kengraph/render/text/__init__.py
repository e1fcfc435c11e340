"""Results as compact text, for people and agents: `path:line` first, and always saying what was cut.

Invariant: each string that is yielded is one line. `lines.joined` escapes a line break inside one, so that a name
cannot forge a line of the answer.
"""
