"""Every line that spells a name is resolved to it, resolved to something else, or listed as possible."""

import pytest
from fault_support import equals_a_rebuild
from history_support import commit

from kengraph.code.lexicon import Lexicon, Literals
from kengraph.render.text import calls as as_text
from kengraph.sources import secrets


def possible(project, name):
    answer = project.callers(name, limit=0)
    return {f"{use.path}:{use.line}": use.kind for use in (*answer.unresolved, *answer.text_matches)}


def marked(folder, text):
    """Write the files. A line that ends in `<- KIND` must be listed as that kind, and no other line may be."""
    expected, plain = {}, []
    for line in text.strip("\n").split("\n"):
        written, _, kind = line.partition("  <- ")
        plain.append(written)
        if written.strip().startswith("--- "):
            path, number = written.split()[1], 0
        else:
            number += 1
            expected |= {f"{path}:{number}": kind} if kind else {}
    folder.fill("\n".join(plain) + "\n")
    return expected


CASES = {
    "Item.owner_id": '''
        --- shop.py
        import os, vendor
        class Item:
            owner_id: int
        class Shelf:
            owner_id: int
        def known(item: Item, shelf: Shelf):
            item.owner_id
            shelf.owner_id
        def unknown(item, request: vendor.Request):
            """Checks the owner_id."""  <- comment
            item.owner_id = 1  <- attribute
            request.user.owner_id  <- attribute
            item.filter(owner_id=2)  <- keyword
            item.filter(shelf__owner_id__in=[2])  <- keyword
            print(f"{item.owner_id}")  <- attribute
            return "it's owner_id", 'x'  <- string
            # owner_id  <- comment
        def local(owner_id):
            owner_id += 1
            other_owner_id = owner_id + os.path.owner_id
            return vendor.owner_id
        --- page.html
        <p>“{{ item.owner_id }}”</p>  <- template
        --- schema.sql
        SELECT owner_id FROM item;  <- text
        --- jobs.yaml
        order: owner_id  <- config
        --- README.md
        The owner_id is a number.  <- prose
        --- client.ts
        export const body = (owner_id: number) => {
          log(owner_id)
          return { owner_id }  <- key
        }
        const other = { owner_id: 1 }  <- key
        const url = `/items/${load().owner_id}`  <- attribute
    ''',
    "Vote.cast?": """
        --- vote.rb
        class Vote
          before_save :cast?  <- symbol
          def cast?; end
          def each(vote) = vote.cast?  <- call
          TEXT = <<~SQL
            it's cast  <- string
          SQL
        end
        --- show.html.erb
        <%= vote.cast? %>  <- template
    """,
    "Vote.owner": """
        --- vote.rb
        class Vote
          attr_reader :owner
          def each(vote) = vote.send(:owner)  <- symbol
        end
    """,
    "src/mail.ts::send": """
        --- package.json
        {"dependencies": {"mailer": "1"}}
        --- src/mail.ts
        export function send() {}
        --- src/aliased.ts
        import { send } from "#unknown/mail"  <- import
        send()  <- call
        --- src/library.ts
        import { send } from "mailer"
        send()
        --- src/global.ts
        send()  <- call
        --- Form.vue
        <template><a @click="send">it's</a></template>  <- template
        <script>
        // send it  <- comment
        </script>
    """,
    "Server.config": """
        --- app/Server.java
        package app.config;
        import app.config.Keys;
        class Server {
            Object config;
            Server() { config = null; }
            void local(Object config) {
                // Starts again.
                config = null;
                run(other -> config);
            }
            void unknown(Vendor vendor) { vendor.load().config = 1; }  <- attribute
        }
        --- server.go
        package config
        import "example.com/vendor/config"  <- string
        import "runtime"
        var version = runtime.config()
        func Load() { config.Read().config = 1 }  <- attribute
        var reader config.Reader
        --- start.ts
        export function start(config: number) {
          log(1, config, 2)
          config += 1
          log({ size: config, list: [1, config, 2] })
          send({ config, id: next() })  <- key
          send({
            id: next(")"), // the settings
            config,  <- key
          })
        }
        --- server.cpp
        void start(int config) { config = 1; }
        --- lib.rs
        use vendor::config::Reader;
        const TEXT: &str = r#"a " config"#;  <- string
    """,
    "User.$nickname": """
        --- User.php
        <?php
        class User { public $nickname; }
        function greet($user, $nickname) {
            echo $nickname;
            echo "Hello {$user->nickname}";  <- attribute
        }
        --- home.blade.php
        {{ $user->nickname }}  <- attribute
        <p x-text="user.nickname">  <- template
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_each_line_is_listed_as_what_it_is(folder, name):
    expected = marked(folder, CASES[name])
    assert possible(folder.project, name) == expected


@pytest.mark.parametrize(("opener", "kind"), [("/* ", "comment"), ('"\\', "string"), ("'\\", "string")])
def test_what_is_never_closed_is_read_once_to_its_end(opener, kind):
    text = opener * 1_000 + " name"
    assert Literals(Lexicon(), text).kind_at(len(text) - 1) == kind


def test_a_line_that_is_resolved_is_not_listed_again(folder):
    project = folder.write("a.py", "def hit(): ...\nhit()  # calls hit\n")
    assert ([edge.line for edge in project.callers("hit").edges], possible(project, "hit")) == ([2], {})


def test_a_possible_use_names_the_definition_around_it(folder):
    project = folder.write("a.py", "class A:\n  size = 1\n  def f(self, x):\n    x.size\n    x.size()\ny.size")
    assert [use.source for use in project.callers("size").unresolved] == ["a.py::A.f", "a.py::A.f", "a.py"]


def test_skipped_files_are_searched_and_secrets_are_not(folder):
    folder.write("a.js", "function hit() {}")
    folder.write("bundle.min.js", "a=f(1);" * 2000 + "hit();")
    folder.write("large.json", '["hit", "' + "x" * 30_000 + '"]')
    folder.write(".env", "TOKEN=hit")
    folder.project.set_config("max_file_size", 20_000)
    assert possible(folder.project, "hit") == {"bundle.min.js:1": "text", "large.json:1": "config"}
    assert max(len(match.text) for match in folder.project.callers("hit").text_matches) < 130


def test_the_past_has_its_own_possible_uses(folder):
    folder.write("a.py", "def hit(): ...")
    folder.write("page.html", "{{ hit }}")
    commit(folder.root)
    folder.write("page.html", "\n{{ hit }}").create_snapshot(label="later")
    folder.write("page.html", "gone")
    assert possible(folder.project, "hit") == {}
    for revision, line in (("HEAD", 1), ("later", 2)):
        with folder.project.at(revision) as past:
            assert possible(past, "hit") == {f"page.html:{line}": "template"}
    assert equals_a_rebuild(folder.project)


def test_the_likeliest_come_first_and_remarks_are_cut_first(folder):
    folder.write("shop.py", "class Item:\n    size = 1")
    folder.write("a_other.py", "x.size")
    folder.write("z_related.py", "from shop import Item\nx.size")
    folder.write("notes.md", "size\n" * 30)
    folder.write("z.html", "size")
    answer = folder.project.callers("size")
    assert [use.path for use in answer.unresolved] == ["z_related.py", "a_other.py"]
    assert [match.path for match in answer.text_matches] == ["z.html", *["notes.md"] * 8]
    assert (answer.totals["text_matches"], answer.truncated) == (31, True)


def test_hundreds_of_possible_uses_become_one_line(folder):
    project = folder.write("a.py", "class A:\n    def get(self): ...\nA().get()\n" + "x.get('get')\n" * 300)
    lines = list(as_text.callers(project.callers("get")))
    assert lines[-1] == "Possible uses: the same name, unresolved (300, not listed; --limit 0 shows all)"
    assert len(project.callers("get", limit=0).unresolved) == 300
    assert len(project.callers("get", limit=200).unresolved) == 199


def test_calls_in_a_nested_function_are_its_owners(folder):
    folder.write(
        "page.tsx",
        """
        function create() {}
        export function Add() {
          const submit = () => create()
          useMutation({ mutationFn: () => create() })
        }
        """,
    )
    assert [edge.line for edge in folder.project.callees("Add").edges if edge.target == "page.tsx::create"] == [4, 5]


def test_a_path_that_is_not_of_calls_says_so(folder):
    project = folder.write("a.py", "class Cart: ...\ndef total(cart: Cart): ...")
    assert list(as_text.route(project.path("total", "Cart"), "total", "Cart"))[:2] == [
        "No chain of resolved calls leads from total to Cart. These edges connect them:",
        "total -type_ref-> Cart",
    ]


def test_a_long_file_is_scanned_from_the_function_around_a_name(folder):
    padding = "".join(f"def other{number}(): return 'it'\n" for number in range(300))
    last = 'def last(box):\n    box.close\n    text = """\n    close\n    """  # close\n'
    folder.write("door.py", f"class Door:\n    def close(self): ...\n{padding}{last}")
    found = folder.project.callers("Door.close")
    kinds = {use.line: use.kind for use in (*found.unresolved, *found.text_matches)}
    assert kinds == {304: "attribute", 306: "string", 307: "comment"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_is_too_large_is_read_whole_only_if_it_may_have_the_name(folder, monkeypatch, encoding):
    folder.write(".kg/config.toml", "max_file_size = 200\n")
    folder.write("tax.py", "def add_tax(): ...\n")
    (folder.root / "with.xml").write_text("<a>add_tax</a>\n" + "<b/>\n" * 100, encoding)
    folder.write("without.xml", "<b/>\n" * 100).index()
    scrubbed, reduced = [], secrets._reduced
    monkeypatch.setattr(secrets, "_reduced", lambda path, content: scrubbed.append(path) or reduced(path, content))
    assert [file.path for file in folder.project.callers("add_tax").unread] == ["with.xml"]
    assert {"with.xml", "without.xml"}.intersection(scrubbed) == {"with.xml"}


def test_a_large_file_in_no_language_hides_no_callee(folder):
    folder.write(".kg/config.toml", "max_file_size = 200\n")
    folder.write("tax.py", "def add_tax(rates): rates.look_up()\n")
    for path in ("rates.py", "rates.xml"):
        folder.write(path, "def look_up(): ...\n" + "# more\n" * 50)
    assert [file.path for file in folder.project.callees("add_tax").unread] == ["rates.py"]
