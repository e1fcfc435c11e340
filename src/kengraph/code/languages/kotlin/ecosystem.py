"""Kotlin shares Java's packages, and adds a standard library of its own."""

from kengraph.code.languages.java.ecosystem import ECOSYSTEM as JAVA
from kengraph.code.origin import first_segment

ECOSYSTEM = JAVA._replace(is_standard=lambda name: first_segment(name) == "kotlin" or JAVA.is_standard(name))
