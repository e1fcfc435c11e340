"""Export the graph in other tools' formats. Names are always escaped, so none can be read as markup."""
