import hashlib
import json
import os
import shutil
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models

from kengraph import Project, SettingsError
from kengraph.search.models import choosing

PETS = "def first(): return cat\ndef second(): return dog\n"


def write_model2vec(folder, kitten_is_like, quantized=False):
    folder.mkdir(exist_ok=True)
    vocabulary = {"[UNK]": 0, "cat": 1, "dog": 2, "kitten": 3}
    Tokenizer(models.WordLevel(vocabulary, "[UNK]")).save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text('{"model_type": "model2vec", "normalize": true}')
    table, rows = np.eye(3, dtype=np.float32), np.array([0, 1, 2, vocabulary[kitten_is_like]])
    tensors = {"embeddings": table.astype(np.int8), "mapping": rows, "weights": np.ones(4, np.float32)}
    save_file(tensors if quantized else {"embeddings": table[rows]}, folder / "model.safetensors")


def nearest(project, query):
    return [hit.node.name for hit in project.search(query, signals="vector").results]


def with_hub(port, offline=False):
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return environment | {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HUB_OFFLINE": str(int(offline))}


@pytest.fixture
def hub(tmp_path):
    """A local server that answers for any model as Hugging Face does, and notes what it was asked."""
    write_model2vec(tmp_path / "served", "dog")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.server.asked.append((self.path, self.headers["Authorization"]))
            file = tmp_path / "served" / self.path.rpartition("/")[2]
            self.content = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if self.content else 404)
            self.send_header("Content-Length", str(len(self.content)))
            self.send_header("ETag", hashlib.sha256(self.content).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("quantized", [False, True])
def test_a_model2vec_folder_is_used_and_a_change_of_model_rebuilds_the_vectors(folder, tmp_path, quantized):
    project = folder.write("a.py", PETS)
    for like, expected in (("cat", "first"), ("dog", "second")):
        write_model2vec(tmp_path / like, like, quantized)
        if like == "dog":  # the same words in other directions, so that the old vectors would be wrong
            save_file({"embeddings": np.eye(5, dtype=np.float32)[[4, 2, 1, 1]]}, tmp_path / "dog/model.safetensors")
        project.set_config("search.model", str(tmp_path / like))
        assert nearest(project, "kitten") == [expected]


def test_a_model2vec_name_is_found_in_the_hubs_cache(folder, tmp_path):
    repository = tmp_path / "user-cache/huggingface/hub/models--pets--tiny"
    (repository / "snapshots").mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("abc")
    write_model2vec(repository / "snapshots/abc", "dog")
    folder.write("a.py", PETS).set_config("search.model", "pets/tiny")
    assert nearest(folder.project, "kitten") == ["second"]


def test_a_download_is_announced_as_no_fault_and_happens_once(real_folder, hub):
    real_folder.write("a.py", PETS).set_config("search.model", "pets/tiny")
    first = real_folder.kg("search", "kitten", env=with_hub(hub.server_port))
    assert first.stderr.startswith("kg: Downloading the model pets/tiny")
    assert "second" in first.stdout
    hub.asked.clear()
    again = real_folder.kg("search", "kitten", env=with_hub(hub.server_port))
    assert (again.stdout, again.stderr, hub.asked) == (first.stdout, "", [])


def test_a_download_sends_no_saved_token(real_folder, hub, tmp_path):
    (tmp_path / "token").write_text("hf_made_up")
    real_folder.write("a.py", PETS).set_config("search.model", "pets/tiny")
    environment = with_hub(hub.server_port) | {"HF_TOKEN_PATH": str(tmp_path / "token")}
    environment.pop("HF_HUB_DISABLE_IMPLICIT_TOKEN", None)
    assert "second" in real_folder.kg("search", "kitten", env=environment).stdout
    assert {authorization for _, authorization in hub.asked} == {None}


def test_a_whole_transformer_runs_with_the_onnx_extra(folder, model):
    project = folder.write("a.py", 'def first():\n  "Sends an email."\ndef second():\n  "Resizes a photograph."\n')
    project.search("picture")
    project.set_config("search.model", "onnx:minilm")
    assert nearest(project, "make the picture smaller")[0] == "second"


def test_a_setting_that_names_no_model_is_an_error_and_a_damaged_model_a_warning(folder):
    project, warnings = folder.write("a.py", PETS), []
    for value, cause in (("no such thing", "neither a folder nor a name"), (".", "needs tokenizer.json")):
        project.set_config("search.model", value)
        with pytest.raises(SettingsError, match=cause):
            project.search("cat")
    write_model2vec(folder.root / "model", "cat")
    (folder.root / "model/model.safetensors").write_text("damaged")
    project.set_config("search.model", "model")
    with Project.open(folder.root, warn=warnings.append) as opened:
        assert opened.search("cat").signals == ("fts", "graph")
    assert "cannot be read" in warnings[0]


def test_the_model_can_be_turned_off(folder, model):
    folder.write("a.py", PETS).set_config("search.model", "none")
    assert folder.project.search("cat").signals == ("fts", "graph")


@pytest.mark.parametrize("offline", [True, False])
def test_with_no_model_to_be_had_search_says_so_once_and_still_answers(real_folder, offline):
    real_folder.write("a.py", PETS)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        environment = with_hub(closed.getsockname()[1], offline)
        assert real_folder.kg("index", env=environment).stderr == ""
        first, second = (real_folder.kg("search", "cat", "--format", "json", env=environment) for _ in range(2))
    assert first.stderr.count("\n") == 1
    assert ("HF_HUB_OFFLINE is set" if offline else "could not be downloaded") in first.stderr
    assert (second.stderr, second.stdout) == ("", first.stdout)
    answer = json.loads(first.stdout)
    assert (answer["signals"], answer["results"][0]["node"]["name"]) == (["fts", "graph"], "first")


def test_a_hub_that_was_slow_to_fail_is_left_alone_for_a_while(folder, tmp_path, monkeypatch):
    marker, warnings = tmp_path / "user-cache/huggingface/kengraph-unreachable", []
    marker.parent.mkdir(parents=True)
    marker.touch()
    os.utime(marker, (time.time() - 60,) * 2)
    monkeypatch.delenv("HF_HUB_OFFLINE")
    with Project.open(folder.root, warn=warnings.append) as project:
        assert project.search("cat").signals == ("fts", "graph")
    assert str(marker) in warnings[0]


@pytest.mark.parametrize("setting", ["{outside}", "../outside", "model", "onnx:model", "pets/tiny", "onnx:minilm"])
def test_a_model_that_only_the_projects_settings_name_is_not_touched(folder, tmp_path, monkeypatch, setting):
    setting, warnings = setting.format(outside=tmp_path / "outside"), []
    write_model2vec(tmp_path / "outside", "cat")
    write_model2vec(folder.root / "model", "cat")
    folder.write(".kg/config.toml", f"[search]\nmodel = '{setting}'")
    folder.write("a.py", PETS)
    monkeypatch.setattr(choosing, "load", lambda *_: pytest.fail("The model was looked for"))
    assert folder.reopen(warn=warnings.append).search("cat").signals == ("fts", "graph")
    assert [f"run `kg config search.model {setting}`" in warning for warning in warnings] == [True]


def test_a_choice_holds_for_one_project_and_for_the_place_that_it_meant(folder, tmp_path):
    write_model2vec(tmp_path / "cat", "cat")
    write_model2vec(tmp_path / "dog", "dog")
    (folder.root / "model").symlink_to(tmp_path / "cat")
    folder.write("a.py", PETS).set_config("search.model", "model")
    assert nearest(folder.reopen(), "kitten") == ["first"]
    folder.project.close()
    with Project.open(shutil.copytree(folder.root, tmp_path / "sent on", symlinks=True)) as copy:
        assert copy.search("kitten").signals == ("fts", "graph")
    (folder.root / "model").unlink()
    (folder.root / "model").symlink_to(tmp_path / "dog")
    assert folder.reopen().search("kitten").signals == ("fts", "graph")
    folder.project.set_config("search.model", "model")
    assert nearest(folder.project, "kitten") == ["second"]


def test_a_chosen_model_that_cannot_be_had_gets_a_warning_of_its_own(folder):
    folder.write(".kg/config.toml", "search.model = 'pets/tiny'")
    project = folder.reopen(warn=(warnings := []).append)
    project.search("cat")
    project.set_config("search.model", "pets/tiny")
    project.search("cat")
    assert ["not chosen" in warnings[0], "not downloaded" in warnings[1]] == [True, True]
