"""The nodes of TypeScript and JavaScript: their ids and attributes. Edges are in cases/typescript.txt."""

import pytest


def definitions(folder, path, source):
    assert folder.write(path, source).index().skipped == ()
    nodes = folder.nodes().items()
    return {id_.partition("::")[2]: node for id_, node in nodes if "::" in id_ and node.kind != "import"}


def kinds(nodes):
    return {key: node.kind for key, node in nodes.items()}


def test_kinds_and_ids(folder):
    source = """\
        export class Cart {
          items = [];
          handle = () => {};
          constructor(private owner: string, plain: number) {}
          get size() { return 0; }
          set size(size) {}
        }
        interface Saver { save(): void; path: string }
        enum Colour { Red }
        type Id = string;
        namespace tools { export const cut = () => { const local = 1; }; }
        const api = { users: { list() {} }, limit: 1 };
        const store = defineStore({ load() {} });
        register({ load() {} });
        function load() { [].map((item) => item); }
    """
    assert kinds(definitions(folder, "a.ts", source)) == {
        "Cart": "class",
        "Cart.items": "variable",
        "Cart.handle": "function",
        "Cart.constructor": "function",
        "Cart.owner": "variable",
        "Cart.size": "function",
        "Cart.size(setter)": "function",
        "Saver": "interface",
        "Saver.save": "function",
        "Saver.path": "variable",
        "Colour": "enum",
        "Colour.Red": "variable",
        "Id": "type_alias",
        "tools": "module",
        "tools.cut": "function",
        "api": "variable",
        "api.users.list": "function",
        "store": "variable",
        "store.load": "function",
        "register.load": "function",
        "load": "function",
    }


def test_overload_signatures_belong_to_their_implementation(folder):
    source = """\
        /** Reads a number. */
        export function parse(text: string): number;
        export function parse(bytes: Buffer): number;
        export function parse(input: any) {}
    """
    nodes = definitions(folder, "src/a.ts", source)
    assert list(nodes) == ["parse"]
    assert (nodes["parse"].line, nodes["parse"].fqn) == (4, "src.a.parse")
    assert nodes["parse"].attrs["doc"] == "Reads a number."


def test_attributes(folder):
    source = """\
        abstract class Job<T> extends Base {
          /** How often. */
          tries: number = 0;
          static async of<T>(
            input: T,
          ): Promise<Job<T>> {}
          abstract run(): void;
        }
        // Doubles it.
        export const twice = async (n: number): Promise<number> => n * 2;
    """
    attrs = {key: node.attrs for key, node in definitions(folder, "a.ts", source).items()}
    assert attrs["Job"] == {
        "signature": "abstract class Job<T> extends Base",
        "fields": ["tries"],
        "methods": ["of", "run"],
        "is_abstract": True,
    }
    assert attrs["Job.tries"] == {"type_ref": "number", "doc": "How often."}
    assert attrs["Job.of"] == {
        "signature": "static async of<T>(input: T): Promise<Job<T>>",
        "is_async": True,
        "is_static": True,
    }
    assert attrs["Job.run"]["is_abstract"]
    assert attrs["twice"] == {
        "signature": "twice = async (n: number): Promise<number>",
        "is_async": True,
        "doc": "Doubles it.",
    }


def test_commonjs_definitions_and_their_detached_comments(folder):
    source = """\
        /**
         * A route.
         */

        function Route() {}

        /**
         * Runs it.
         */

        Route.prototype.dispatch = function dispatch() {};

        // not about what follows

        exports.create = function () {};
    """
    nodes = definitions(folder, "a.js", source)
    assert {key: node.attrs.get("doc") for key, node in nodes.items()} == {
        "Route": "A route.",
        "Route.dispatch": "Runs it.",
        "create": None,
    }
    assert ("a.js::Route", "contains", "a.js::Route.dispatch") in folder.edges("contains")


def test_test_callbacks_are_named_by_their_titles(folder):
    source = """\
        function total() {}
        describe("cart", () => {
          it("adds up", async () => { total(); });
          test.skip(`is empty`, function () {});
        });
    """
    nodes = definitions(folder, "a.test.ts", source)
    assert {key for key, node in nodes.items() if node.attrs.get("is_test")} == {
        "cart",
        "cart.adds up",
        "cart.is empty",
    }
    assert ("a.test.ts::cart.adds up", "calls", "a.test.ts::total") in folder.edges("calls")


@pytest.mark.parametrize("language", ["vue", "svelte"])
def test_a_script_block_keeps_its_lines_and_columns(folder, language):
    source = '<p>é function no() {}</p>\n<script lang="ts">function open(): void {}</script>\n'
    nodes = definitions(folder, f"A.{language}", source)
    assert {key: (node.line, node.column) for key, node in nodes.items()} == {"open": (2, 28)}
    assert folder.nodes()[f"A.{language}"].attrs["language"] == language


def test_an_import_refers_to_the_type_or_the_value_that_it_names(folder):
    folder.fill("""\
        --- a.ts
        export interface Shape {}
        export default function draw() {}
        --- b.ts
        import paint, { type Shape as Figure } from "./a";
    """)
    assert folder.nodes()["b.ts::import:Figure"].attrs == {"source": "./a", "alias": "Figure"}
    assert folder.edges("references", "imports") == {
        ("b.ts", "imports", "a.ts"),
        ("b.ts::import:Figure", "references", "a.ts::Shape"),
        ("b.ts::import:paint", "references", "a.ts::draw"),
    }


def test_respelling_leaves_comments_alone(folder):
    source = """\
        /** Takes <in T> and gives <out U>. */
        export interface Pipe<in T, out U> {}
    """
    assert definitions(folder, "a.ts", source)["Pipe"].attrs["doc"] == "Takes <in T> and gives <out U>."


def test_a_row_of_comments_after_a_comma_does_not_use_up_the_time_limit(folder):
    source = f"function fire(kiln, {'/* unused */ ' * 60}heat) {{}}"
    assert kinds(definitions(folder, "kilns.ts", source)) == {"fire": "function"}
