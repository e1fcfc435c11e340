"""The command's output and exit status. What depends on being a process is tested with a real one."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import kengraph
from kengraph.cli.commands import kg

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def shop(folder):
    folder.fill("""
        --- shop.py
        import os
        class Base:
            def save(self): ...
        class Disk(Base):
            def save(self):
                os.sync()
        def keep(store: Base, other):
            store.save()
            other.save()
        def unused(): ...
        --- tests/test_shop.py
        from shop import Disk
        def test_save():
            disk = Disk()
            disk.save()
    """)
    return folder


def test_callers_reads_as_places_first_and_builds_the_index_unasked(shop):
    done = shop.kg_process("callers", "Disk.save")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        "shop.py:5  function shop.Disk.save\n"
        "\nCalls (2):\n"
        "shop.py:8  keep  store.save()  [through Base.save]\n"
        "tests/test_shop.py:4  test_save  disk.save()  [inferred]\n"
        "\nOverridden or overriding at shop.py:3\n"
        "\nPossible uses: the same name, unresolved (1):\n"
        "shop.py:9  keep  other.save()\n"
    )


def test_text_says_what_was_cut_and_claims_no_more_than_is_known(shop):
    assert "Calls (1 of 2; --limit 0 shows all):" in shop.kg("callers", "Disk.save", "--limit", 1).stdout
    assert "No use of it was found" in shop.kg("callers", "unused").stdout
    assert "No path of resolved edges" in shop.kg("path", "unused", "keep").stdout
    assert "Calls outside the index (1): os.sync" in shop.kg("callees", "Disk.save").stdout
    assert "Base.save is overridden by Disk.save" in shop.kg("path", "keep", "os.sync").stdout
    assert re.search(r"(?s)class Disk\(Base\):.*Bases \(1\):\nshop.py:2  Base", shop.kg("show", "Disk").stdout)
    assert "python  " in shop.kg("status").stdout
    assert re.search(r"\n  overrides +1\n", shop.kg("stats").stdout)


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        (["index"], "files extracted relinked removed skipped nodes edges seconds"),
        (["status"], "root versions languages skipped resolved_share"),
        (["show", "Disk"], "node source docs records callers callees members bases subtypes"),
        (["callers", "keep"], "node nodes edges references unresolved truncated"),
        (["callees", "keep", "--depth", "2"], "node nodes edges references unresolved truncated"),
        (["path", "keep", "os.sync"], "nodes edges"),
        (["stats"], "total_entities total_relationships entities_by_type relationships_by_type"),
        (["config"], "path settings"),
    ],
)
def test_json_has_the_promised_fields(shop, arguments, fields):
    assert set(json.loads(shop.kg(*arguments, "--format", "json").stdout)) >= set(fields.split())


def test_export_is_nodes_then_edges(shop, tmp_path):
    printed = shop.kg_process("export").stdout
    records = [json.loads(line) for line in printed.splitlines()]
    assert list(records[0]) == ["record", "id", "kind", "name", "fqn", "path", "line", "column", "end_line", "attrs"]
    assert list(records[-1]) == ["record", "source", "target", "kind", "path", "line", "column", "confidence"]
    assert shop.kg_process("export", "-o", tmp_path / "out.jsonl").stdout == ""
    assert (tmp_path / "out.jsonl").read_text() == printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["callers", "kep"], "shop.py::keep"),
        (["callers", "save"], "could mean 2 things"),
        (["callers"], "Missing argument"),
        (["callers", "keep", "--limit", "-1"], "--limit"),
        (["index", "nowhere"], "does not exist"),
        (["config", "max_file_size", "lots"], "Make it a number of bytes"),
        (["config", "exclude", "[a]"], "Quote its items"),
        (["export", "-o", "no/folder/x"], "Cannot write"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_no_traceback(shop, arguments, message):
    done = shop.kg(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_debug_shows_the_traceback(shop):
    assert "Traceback" in shop.kg_process("callers", "kep", "--debug").stderr


def test_outside_a_project_it_asks_for_a_path(shop, tmp_path):
    (tmp_path / "plain").mkdir()
    refused = shop.kg_process("-C", tmp_path / "plain", "index")
    assert (refused.returncode, "kg index PATH" in refused.stderr) == (2, True)
    assert shop.kg_process("-C", tmp_path / "plain", "index", ".").returncode == 0
    assert shop.kg_process("-C", tmp_path / "plain", "stats").returncode == 0


def test_a_path_may_be_given_from_the_current_folder(shop):
    assert shop.kg("-C", "tests", "show", "../shop.py:7").stdout.startswith("shop.py:7  function shop.keep")


def test_config_sets_shows_and_unsets(shop):
    assert 'exclude = ["tests/"]' in shop.kg("config", "exclude", "tests/").stdout
    assert shop.kg("index").stdout.startswith("1 file,")
    assert "exclude = []" in shop.kg("config", "exclude", "--unset").stdout


def test_skipped_files_are_named_on_stderr(shop):
    shop.write("blob.py", b"\0")
    assert "blob.py: binary" in shop.kg("index").stderr


def test_skipped_files_are_reported_once_and_minified_ones_only_counted(shop):
    for name in ("one", "two"):
        shop.write(f"{name}.py", "a=f(1);" * 2000)
    assert shop.kg("index").stderr == "Skipped 2 minified files. `kg status` lists what is skipped.\n"
    assert shop.kg("index").stderr == ""
    shop.write("plain.py", "a = 1\n")
    shop.write("one.py", "b=f(1);" * 2001)
    assert shop.kg("index").stderr == ""
    shop.write("three.py", "a=f(1);" * 2000)
    assert "Skipped 1 minified file." in shop.kg("index").stderr
    assert shop.kg("status").stdout.count(".py: minified") == 3


def test_a_projects_text_cannot_steer_the_terminal(shop):
    shop.write("evil.py", "import shop\nshop.unused()  # \x1b[2J\x9b")
    for form in ("text", "json"):
        printed = shop.kg_process("callers", "unused", "--format", form).stdout
        assert "[2J" in printed
        assert not re.search("[\x1b\x9b]", printed)


def test_a_projects_modules_are_never_imported(shop):
    for name in ("msgspec", "click", "tree_sitter"):
        shop.write(f"{name}.py", "open('ran', 'w')")
    assert shop.kg_process("index").returncode == 0
    assert not (shop.root / "ran").exists()


def test_a_closed_pipe_is_no_error(shop):
    shop.write("many.py", "".join(f"def f{number}(): ...\n" for number in range(2000)))
    command = [sys.executable, "-m", "kengraph", "export"]
    with subprocess.Popen(command, cwd=shop.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_terminal_gets_a_progress_bar(shop):
    ours, theirs = pty.openpty()
    script = "from kengraph.cli import main, progress; progress._DELAY_SECONDS = 0; main()"
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run([sys.executable, "-c", script, "index"], cwd=shop.root, stderr=theirs, env=environment, check=True)
    assert b"Linking" in os.read(ours, 100_000)


def test_a_question_on_a_current_index_loads_nothing_heavy(shop):
    shop.kg("index")
    script = "import sys; from kengraph.cli.commands import kg; kg(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", script, "callers", "keep", "--no-sync"]
    loaded = subprocess.run(command, cwd=shop.root, capture_output=True, text=True, check=True).stdout.split()
    assert "apsw" in loaded
    assert not {"tree_sitter", "msgspec", "rich", "tomlkit", "numpy"}.intersection(loaded)


def test_several_processes_can_start_on_one_project_at_once(shop):
    command = [sys.executable, "-m", "kengraph", "callers", "Disk.save"]
    processes = [subprocess.Popen(command, cwd=shop.root, stdout=subprocess.PIPE) for _ in range(4)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert [process.returncode for process in processes] == [0] * 4


def test_the_manual_has_every_command_option_setting_and_public_name(shop):
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    commands = [kg.get_command(None, name) for name in kg.list_commands(None)]
    options = {p.opts[-1] for c in (kg, *commands) for p in c.params if isinstance(p, click.Option)}
    methods = [name for name in dir(kengraph.Project) if not name.startswith("_")]
    wanted = [*(f"kg {c.name}" for c in commands), *options, *shop.project.config().settings]
    assert [text for text in (*wanted, *kengraph.__all__, *methods) if text not in manual] == []
