"""The variants of a file that show the branches of an `#if` that splits a statement."""

from kengraph.code.languages.cpp.preprocessor import dropped_branches

VARIANTS = dropped_branches
