"""The graph in other tools' formats. Whatever a name holds, it stays a name."""
