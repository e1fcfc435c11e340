import shutil
from pathlib import Path

import pytest

from kengraph.api.entities import Entity, EntityGraph

EXAMPLE = Path(__file__).parents[2] / "examples/shop"


@pytest.fixture
def example(folder, monkeypatch):
    """The example shop, with the past and the neighbour that the examples of the help speak of."""
    shutil.copytree(EXAMPLE, folder.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("local", "__pycache__"))
    folder.git("init", "--initial-branch", "main")
    folder.commit()
    folder.git("tag", "v1.0")
    folder.project.create_snapshot(label="before")
    team = EntityGraph(folder.root.parent / "team")
    team.add_entity(Entity("service", "billing"))
    team.save()
    monkeypatch.chdir(folder.root)
    return folder
