"""C#'s nodes: their ids, kinds and attributes."""

from pathlib import Path

import pytest
from support import sections

SOURCE = """
    using Shop.Data;
    namespace Shop.Front;

    /// <summary>
    /// Holds <see cref="Item"/>s, up to <paramref name="limit"/>.
    /// </summary>
    [Serializable]
    public class Cart<T>(int limit) : IDisposable
    {
        static Cart() {}
        ~Cart() {}
        public const int Most = 9, Least = 1;
        public event Action Changed;
        /// <summary>How many.</summary>
        #pragma warning disable
        public int Count { get; }
        public T this[int at] => default;
        public async Task Add<U>(System.Collections.Generic.Dictionary<string, U> more, ref int n, params T[] rest)
        {
            int Twice(int x) => 2 * x;
        }
        void IDisposable.Dispose() {}
        public static Cart<T> operator +(Cart<T> a, T b) => a;
        public static implicit operator int(Cart<T> cart) => 0;
    }
    public record struct Point(int X);
    public interface IView { void Draw(); }
    public enum Size { Small }
    public delegate void Visitor(int x);
    class CartTests { [Fact] public void Adds() {} }
"""
ADD = "Cart<T>.Add<U>(Dictionary<string,U>,ref int,T[])"


@pytest.fixture
def nodes(folder):
    folder.write("a.cs", SOURCE)
    return {id_.removeprefix("a.cs::"): node for id_, node in folder.nodes().items() if id_.startswith("a.cs::")}


def test_ids_and_kinds(nodes):
    assert {id_: node.kind for id_, node in nodes.items()} == {
        "import:Shop.Data": "import",
        "Cart<T>": "class",
        "Cart<T>.Cart(int)": "function",
        "Cart<T>.static Cart()": "function",
        "Cart<T>.~Cart()": "function",
        "Cart<T>.Most": "variable",
        "Cart<T>.Least": "variable",
        "Cart<T>.Changed": "variable",
        "Cart<T>.Count": "function",
        "Cart<T>.this[int]": "function",
        ADD: "function",
        f"{ADD}.Twice(int)": "function",
        "Cart<T>.IDisposable.Dispose()": "function",
        "Cart<T>.operator+(Cart<T>,T)": "function",
        "Cart<T>.operator int(Cart<T>)": "function",
        "Point": "struct",
        "Point.Point(int)": "function",
        "Point.X": "variable",
        "IView": "interface",
        "IView.Draw()": "function",
        "Size": "enum",
        "Size.Small": "variable",
        "Visitor": "class",
        "CartTests": "class",
        "CartTests.Adds()": "function",
    }


def test_attributes(nodes):
    assert nodes[ADD].fqn == "Shop.Front.Cart.Add"
    assert nodes[ADD].attrs["is_async"]
    assert nodes["Cart<T>"].attrs["doc"] == "Holds Items, up to limit."
    assert nodes["Cart<T>.Count"].attrs == {
        "signature": "public int Count",
        "is_async": False,
        "is_property": True,
        "doc": "How many.",
    }
    assert nodes["Cart<T>.Most"].attrs == {"type_ref": "int", "is_static": True}
    assert nodes["Size"].attrs["fields"] == ["Small"]
    assert nodes["CartTests.Adds()"].attrs["is_test"]


def test_a_call_in_an_accessor_or_a_lambda_belongs_to_the_member(folder):
    folder.write("a.cs", "class A { int F() => 1; int P { get => F(); } Func<int> f = () => F(); }")
    assert folder.edges("calls") == {("a.cs::A.P", "calls", "a.cs::A.F()"), ("a.cs::A.f", "calls", "a.cs::A.F()")}


def test_a_file_cut_off_anywhere_is_still_indexed(folder):
    project = (Path(__file__).parent.parent / "projects" / "csharp.txt").read_text(encoding="utf-8")
    text = SOURCE + "".join(content for path, content in sections("---", project).items() if path.endswith(".cs"))
    for end in range(0, len(text), 97):
        folder.write(f"cut{end}.cs", text[max(0, end - 400) : end])
    assert folder.project.index().skipped == ()


def test_a_new_project_file_limits_global_usings(folder):
    folder.fill("""
        --- lib/Api.cs
        global using Lib;
        namespace Lib { class Api { public static void Go() {} } }
        --- app/Use.cs
        class Use { void Run() { Api.Go(); } }
    """)
    call = ("app/Use.cs::Use.Run()", "calls", "lib/Api.cs::Api.Go()")
    assert call in folder.edges("calls")
    folder.write("app/Any.csproj", "<Project />")
    assert call not in folder.edges("calls")
