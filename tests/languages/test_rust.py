import pytest
import tree_sitter
import tree_sitter_rust

from kengraph.code.languages.rust.conditions import holds
from kengraph.code.languages.rust.macros import with_macros_opened

SHOP = """
    --- Cargo.toml
    [package]
    name = "my-shop"
    --- src/lib.rs
    //! A shop.
    pub mod store;
    --- src/store.rs
    use std::{fmt, io::Read as Source};

    /// Holds the stock.
    #[derive(Clone)]
    pub struct Store<T> {
        /// In units.
        size: usize,
        items: Vec<T>,
    }
    pub enum State { Open, Closed(u8) }
    pub trait Open { fn open(&self); }
    pub type Bytes = Store<u8>;
    pub const LIMIT: usize = 9;
    impl<T> Store<T> {
        /// How much there is.
        pub async fn size(
            &self,
        ) -> usize { self.size }
    }
    impl<T> Drop for Store<T> { fn drop(&mut self) {} }
    impl<'a> From<&'a str> for Store<u8> { fn from(_: &'a str) -> Self { todo!() } }
    impl<'a, T> std::iter::IntoIterator for &'a mut Store<T> { fn into_iter(self) {} }
    /// Makes a store.
    macro_rules! store { () => { Store::new() }; }
    mod tests {
        #[test]
        fn opens() {}
    }
"""


def in_store(folder):
    folder.fill(SHOP)
    return {id_.partition("::")[2]: node for id_, node in folder.nodes().items() if node.path == "src/store.rs"}


def test_ids_and_kinds(folder):
    assert {key: node.kind for key, node in in_store(folder).items()} == {
        "": "module",
        "import:fmt": "import",
        "import:Source": "import",
        "Store": "struct",
        "Store.size~2": "variable",
        "Store.items": "variable",
        "State": "enum",
        "State.Open": "variable",
        "State.Closed": "function",
        "Open": "trait",
        "Open.open": "function",
        "Bytes": "type_alias",
        "LIMIT": "variable",
        "Store.size": "function",
        "<Store as Drop>.drop": "function",
        "<Store<u8> as From<&str>>.from": "function",
        "<&mut Store as IntoIterator>.into_iter": "function",
        "store!": "function",
        "tests": "module",
        "tests.opens": "function",
    }


def test_attributes(folder):
    nodes = in_store(folder)
    method = nodes["Store.size"]
    assert (method.fqn, method.line, method.column, method.end_line) == ("my_shop.store.Store.size", 16, 18, 18)
    assert method.attrs == {
        "signature": "pub async fn size(&self) -> usize",
        "is_async": True,
        "doc": "How much there is.",
    }
    assert nodes["<Store as Drop>.drop"].fqn == "my_shop.store.Store.drop"
    assert (nodes["Store"].attrs["doc"], nodes["Store"].attrs["fields"]) == ("Holds the stock.", ["size", "items"])
    assert nodes["Store.size~2"].attrs == {"type_ref": "usize", "doc": "In units."}
    assert nodes["State"].attrs["fields"] == ["Open", "Closed"]
    assert nodes["Open.open"].attrs["is_abstract"]
    assert nodes["tests.opens"].attrs["is_test"]
    assert (nodes["store!"].attrs["doc"], nodes["store!"].line) == ("Makes a store.", 24)
    assert nodes["import:Source"].attrs == {"source": "std::io::Read", "alias": "Source"}
    assert folder.nodes()["src/lib.rs"].attrs["doc"] == "A shop."


def test_a_type_contains_what_another_file_implements(folder):
    folder.write("src/lib.rs", "mod more;\npub struct Store;\n")
    folder.write("src/more.rs", "impl crate::Store { fn save(&self) {} }\n")
    assert ("src/lib.rs::Store", "contains", "src/more.rs::Store.save") in folder.edges("contains")


def test_only_a_type_from_outside_has_methods_from_outside(folder):
    folder.fill("""
        --- src/lib.rs
        struct Id;
        impl std::fmt::Display for Id {}
        fn run(id: Id, file: Box<std::fs::File>) { id.into(); id.clone(); file.sync_all(); }
    """)
    called = {target for _, _, target in folder.edges("calls")}
    assert called == {"function:std.Clone.clone", "function:std.fs.File.sync_all"}


@pytest.mark.parametrize(
    ("platform", "expected"), [(None, "unix"), ("darwin/arm64", "apple"), ("windows/amd64", "windows")]
)
def test_the_platform_setting_chooses_among_twins(folder, platform, expected):
    if platform:
        folder.write(".kg/config.toml", f'platform = "{platform}"\n')
    for name in ("unix", "apple", "windows"):
        folder.write(f"src/{name}.rs", "pub fn open() {}\n")
    folder.fill("""
        --- src/lib.rs
        cfg_if! {
            if #[cfg(target_os = "macos")] {
                mod apple;
                use apple::open;
            } else if #[cfg(unix)] {
                mod unix;
                use unix::open;
            } else {
                mod windows;
                use windows::open;
            }
        }
        #[cfg_attr(target_vendor = "apple", path = "apple.rs")]
        #[cfg_attr(target_os = "linux", path = "unix.rs")]
        #[cfg_attr(windows, path = "windows.rs")]
        mod sys;
        fn by_branch() { open() }
        fn by_path() { sys::open() }
    """)
    assert folder.edges("calls") == {
        (f"src/lib.rs::{caller}", "calls", f"src/{expected}.rs::open") for caller in ("by_branch", "by_path")
    }


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("all(unix, not(windows), test)", True),
        ('any(target_arch = "aarch64", target_pointer_width = "32")', False),
        ('feature = "on"', True),
        ('feature = "off"', False),
        ("set_by_a_build_script", False),
        ("all(", True),
    ],
)
def test_conditions(condition, expected):
    assert holds(f"#[cfg({condition})]", "linux/amd64", {"on"}) is expected


@pytest.mark.parametrize("manifest", ["[package", "package = 1\ntarget = [1]\n[dependencies]\na = { path = 2 }"])
def test_a_broken_manifest_loses_only_other_crates(folder, manifest):
    folder.write("Cargo.toml", manifest)
    folder.write("src/lib.rs", "fn one() { two(); a::two(); }\nfn two() {}\n")
    assert {target for _, _, target in folder.edges("calls")} == {"src/lib.rs::two", "function:a.two"}


@pytest.mark.parametrize(
    "source",
    [
        "struct S(Token![;], m!(a));",
        "fn f(a: m!(b)) -> m!(c) { let m!(d) = |m!(e)| 1; }",
        "fn f() { m! {a} m! { b }\n m! {c}\n g() }",
        'fn f() { m!(<a href="é">{g()}</a>; // why\n => x: [y(), z z]); }',
        "keyword!(macro_rules);",
        "mod m { a::b!(f(1));\nc!(f(1)); }",
        "macro_rules! m{()=>{f()}}\nmacro_rules! n { ($($a:expr),*) => [g($($a),*)] }",
        "cfg_if! { if#[cfg(a)]{ fn f() {} } }\ncfg_if! {}",
    ],
)
def test_respelling_moves_nothing_and_adds_no_error(source):
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))
    respelled = with_macros_opened(source.encode(), parser)
    assert list(map(len, respelled.split(b"\n"))) == list(map(len, source.encode().split(b"\n")))
    assert not parser.parse(respelled).root_node.has_error


@pytest.mark.parametrize(
    "unfinished", ["use a::{b::{c}, ", "fn g() { h(|a| ); }", "fn g(a, 1) { a.into_iter() }", "} impl {"]
)
def test_a_file_that_is_being_typed_is_still_read(folder, unfinished):
    assert folder.write("src/lib.rs", f"fn whole() {{}}\n{unfinished}").index().skipped == ()
    assert "src/lib.rs::whole" in folder.nodes()


def test_a_type_keeps_its_traits_however_many_it_has(folder):
    impls = "".join(f"impl From<[u8; {size}]> for Buffer {{}}\n" for size in range(30))
    source = "struct Buffer;\ntrait Put { fn put(&self) {} }\nimpl Put for Buffer {}\nfn run() { Buffer.put() }\n"
    folder.write("src/lib.rs", source + impls)
    assert folder.edges("calls") == {("src/lib.rs::run", "calls", "src/lib.rs::Put.put")}
