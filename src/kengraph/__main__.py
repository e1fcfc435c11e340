import os
import sys

# `python -m` searches the current folder for modules first, and that may be a stranger's repository.
if sys.path and sys.path[0] == os.getcwd() and not __file__.startswith(os.path.join(os.getcwd(), "kengraph", "")):
    del sys.path[0]

from kengraph.cli import main

main()
