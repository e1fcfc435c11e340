"""The Gradle plugin that makes a module an application."""

from kengraph.code.usage import Usage

USAGE = Usage(application=r"android\.application")
