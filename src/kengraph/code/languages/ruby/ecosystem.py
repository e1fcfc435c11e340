"""A name's package is its top-level constant, or the first part of a required path."""

from kengraph.code.languages.ruby.core import CLASSES
from kengraph.code.origin import Ecosystem, first_segment

ECOSYSTEM = Ecosystem("rubygems", first_segment, lambda name: first_segment(name) in CLASSES)
