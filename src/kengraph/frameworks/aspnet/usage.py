"""The code behind a page, which its markup uses."""

from kengraph.code.usage import Usage

USAGE = Usage(loaded_paths=r"\.(?:razor|cshtml|as[pc]x)\.cs$")
