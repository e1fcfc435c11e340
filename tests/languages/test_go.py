"""Go's nodes and platforms. Resolution is tested in cases/go.txt."""

import pytest

from kengraph.code.languages.go.constraints import is_built, platform_for

STORE = """
--- go.mod
module example.test/shop
--- store/store.go
// Package store keeps items.
package store

import (
	"io"
	text "strings"
)

// Limit caps a page.
const Limit = 10

// Store holds items.
type Store[T any] struct {
	io.Closer
	items, spare []T // not documentation
}

type (
	// Getter reads.
	Getter interface{ Get(key string) int }
	Key    string
	Name   = Key
)

var Trim = func(s string) string { return text.TrimSpace(s) }

func init() {}
func init() {}
--- store/get.go
package store

// Get finds one.
func (s *Store[T]) Get(key string) int { return 0 }
--- store/get_test.go
package store

func TestGet(t *testing.T) {}
func Testament()           {}
"""
TWINS = """
--- wait_linux.go
package poll
func wait() {}
--- wait_windows.go
package poll
func wait() {}
--- wait_bsd.go
//go:build darwin && arm64

package poll
func wait() {}
--- poll.go
package poll
func Run() { wait() }
"""


def test_ids_and_kinds(folder):
    folder.fill(STORE)
    kinds = {id_.partition("::")[2]: node.kind for id_, node in folder.nodes().items() if "store.go::" in id_}
    assert kinds == {
        **dict.fromkeys(["import:io", "import:text"], "import"),
        **dict.fromkeys(["Limit", "Store.items", "Store.spare"], "variable"),
        **dict.fromkeys(["Getter.Get", "Trim", "init", "init~2"], "function"),
        **dict.fromkeys(["Store", "Key"], "struct"),
        "Getter": "interface",
        "Name": "type_alias",
    }


def test_a_method_belongs_to_its_type_in_another_file(folder):
    folder.fill(STORE)
    method = folder.nodes()["store/get.go::Store.Get"]
    assert (method.fqn, method.line, method.column) == ("store.Store.Get", 4, 20)
    assert ("store/store.go::Store", "contains", method.id) in folder.edges("contains")


@pytest.mark.parametrize(
    ("id_", "attribute", "value"),
    [
        ("store.go", "doc", "Package store keeps items."),
        ("store.go::Limit", "doc", "Limit caps a page."),
        ("store.go::Store", "doc", "Store holds items."),
        ("store.go::Store", "signature", "type Store[T any] struct"),
        ("store.go::Store", "fields", ["items", "spare"]),
        ("store.go::Store.spare", "type_ref", "[]T"),
        ("store.go::Getter", "doc", "Getter reads."),
        ("store.go::Getter", "signature", "Getter interface"),
        ("store.go::import:text", "source", "strings"),
        ("get.go::Store.Get", "signature", "func (s *Store[T]) Get(key string) int"),
        ("get.go::Store.Get", "doc", "Get finds one."),
        ("get_test.go::TestGet", "is_test", True),
        ("get_test.go::Testament", "is_test", None),
    ],
)
def test_attributes(folder, id_, attribute, value):
    folder.fill(STORE)
    assert folder.nodes()[f"store/{id_}"].attrs.get(attribute) == value


def test_a_type_with_many_methods_in_one_file_implements(folder):
    methods = "".join(f"func (Big) M{number}() {{}}\n" for number in range(60))
    folder.write("big.go", f"package big\ntype Big struct{{}}\ntype Last interface{{ M59() }}\n{methods}")
    assert folder.edges("implements", "overrides") == {
        ("big.go::Big", "implements", "big.go::Last"),
        ("big.go::Big.M59", "overrides", "big.go::Last.M59"),
    }


def test_the_platform_setting_chooses_among_twins(folder):
    folder.fill(TWINS)
    assert folder.edges("calls") == {("poll.go::Run", "calls", "wait_linux.go::wait")}
    for platform, file in (("windows/amd64", "wait_windows.go"), ("darwin/arm64", "wait_bsd.go")):
        folder.write(".kg/config.toml", f'platform = "{platform}"\n')
        assert folder.edges("calls") == {("poll.go::Run", "calls", f"{file}::wait")}
        assert "wait_linux.go::wait" in folder.nodes()


@pytest.mark.parametrize(
    ("path", "lines", "expected"),
    [
        ("windows.go", [], True),
        ("a_windows_test.go", [], False),
        ("a_windows.pb.go", [], False),
        ("a_linux_arm64.go", [], False),
        ("a_unix.go", [], True),
        ("a.go", ["//go:build go1.21 && (linux || darwin) && !purego"], True),
        ("a.go", ["//go:build integration"], False),
        ("a.go", ["//go:build linux", "// +build windows"], True),
        ("a.go", ["// +build windows linux,amd64"], True),
        ("a.go", ["// +build linux", "// +build arm"], False),
        ("a.go", ["//go:build " + "(" * 5_000], False),
    ],
)
def test_what_is_built_by_default(path, lines, expected):
    assert is_built(path, lines, "linux/amd64") is expected


def test_the_platform_of_a_file_that_is_not_built():
    assert platform_for("a_windows.go", [], "linux/amd64") == "windows/amd64"
    assert platform_for("a.go", ["//go:build linux && s390x"], "linux/amd64") == "linux/s390x"
    assert platform_for("a.go", ["//go:build integration"], "linux/amd64") is None


@pytest.mark.parametrize("broken", ["func () Lost() {}", "func (a, b T, c U) Lost() {}", "type T struct", "var = 1"])
def test_a_syntax_error_skips_no_file(folder, broken):
    assert folder.write("a.go", f"package a\nfunc Kept() {{}}\n{broken}\n").index().skipped == ()
    assert "a.go::Kept" in folder.nodes()
