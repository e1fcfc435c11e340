"""Where files come from. The layers above see a project only as a `Source`."""
