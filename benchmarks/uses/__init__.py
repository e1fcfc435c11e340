"""Score `callers` and `check` against a text search, on real applications. `record.py` explains the sample."""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"
CORPORA = json.loads((Path(__file__).parent / "corpora.json").read_text(encoding="utf-8"))
