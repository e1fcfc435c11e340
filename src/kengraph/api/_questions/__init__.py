"""`Project`'s methods, as one base class for each topic."""
