import pytest

from kengraph.code.languages.cpp.macros import without_macro_noise
from kengraph.code.languages.cpp.preprocessor import without_conditionals


def kinds(folder, path):
    return {id_.partition("::")[2]: n.kind for id_, n in folder.nodes().items() if id_.startswith(f"{path}::")}


def test_c_definitions_have_plain_ids_and_declarations_have_no_node(folder):
    folder.write(
        "a.c",
        """
        #define TWICE(x) ((x) * 2)
        extern int elsewhere;
        struct later;
        int prototype(void);
        typedef struct node { struct node *next; } node;
        typedef struct { int x; } point, *point_ptr;
        enum color { RED };
        int (*handler)(int), count;
        static char *name(void) { int local; }
        """,
    )
    assert kinds(folder, "a.c") == {
        "TWICE": "function",
        "node": "struct",
        "node.next": "variable",
        "point": "struct",
        "point.x": "variable",
        "point_ptr": "type_alias",
        "color": "enum",
        "color.RED": "variable",
        "handler": "variable",
        "count": "variable",
        "name": "function",
    }


def test_cpp_ids_carry_namespaces_and_parameter_types(folder):
    folder.write(
        "a.cpp",
        """
        namespace shop { class Store { virtual void drop() = 0; Store(const Store&) = default; }; }
        namespace shop { namespace { void hidden(const int size, char const *names[], ...) {} } }
        bool shop::Store::operator == (const std::vector<shop::Item> &other) const {}
        shop::Store::operator bool() {}
        shop::Store::~Store() {}
        TEST_CASE("adds two", "[math]") {}
        """,
    )
    assert kinds(folder, "a.cpp") == {
        "shop": "module",
        "shop.Store": "class",
        "shop.Store.drop()": "function",
        "shop.Store.Store(const Store&)": "function",
        "shop.hidden(int,const char**,...)": "function",
        "shop.Store.operator==(const vector<Item>&)const": "function",
        "shop.Store.operator bool()": "function",
        "shop.Store.~Store()": "function",
        "TEST_CASE(adds_two)": "function",
    }


def test_a_method_defined_elsewhere_belongs_to_its_class(folder):
    folder.write("store.h", "namespace shop { struct Store { void save(int id); }; }\n")
    folder.write("store.cpp", '#include "store.h"\nvoid shop::Store::save(int id) {}\n')
    assert ("store.h::shop.Store", "contains", "store.cpp::shop.Store.save(int)") in folder.edges("contains")
    assert folder.nodes()["store.cpp::shop.Store.save(int)"].fqn == "shop.Store.save"


def test_documentation_and_attributes(folder):
    folder.write(
        "a.hpp",
        """
        /** Holds one value. */
        template <class T> struct Box {
          const char *label;  ///< Shown to users.
          /// Empties it.
          virtual void clear() = 0;
        };
        // Counts boxes.
        int count(int from);
        int count(int from) { return 0; }
        /* Doubles. */
        #define TWICE(x) \\
          ((x) * 2)
        """,
    )
    nodes = {node.name: node.attrs for node in folder.nodes().values()}
    assert (nodes["Box"]["doc"], nodes["Box"]["signature"]) == ("Holds one value.", "template <class T> struct Box")
    assert (nodes["label"]["doc"], nodes["label"]["type_ref"]) == ("Shown to users.", "const char*")
    assert (nodes["clear"]["doc"], nodes["clear"]["is_abstract"]) == ("Empties it.", True)
    assert (nodes["count"]["doc"], nodes["count"]["signature"]) == ("Counts boxes.", "int count(int from)")
    assert (nodes["TWICE"]["doc"], nodes["TWICE"]["signature"]) == ("Doubles.", "#define TWICE(x)")


@pytest.mark.parametrize(
    "source",
    [
        "BOOL Store::ready(void);",
        "static const DWORD LIMIT = 3;",
        'const std::string NAME("x");',
        "struct FILE file;",
        "HANDLE\nopen_it(void) {}",
        "enum { RED };",
        "void f() { if (x) FAIL(y); return (int) LIMIT; }",
        "template <class T> SIZE measure(T);",
    ],
)
def test_capitals_that_are_types_or_values_stay(source):
    assert without_macro_noise(source.encode()) == source.encode()


@pytest.mark.parametrize("source", ["#endif\n#else\n", "#if 0\n", "}} API(", "#define F(", 'TEST("é") {', "/* \r\n"])
def test_broken_input_keeps_every_position(source):
    respelled = without_macro_noise(without_conditionals(source.encode()))
    assert [len(line) for line in respelled.split(b"\n")] == [len(line) for line in source.encode().split(b"\n")]


def test_a_macro_that_fills_a_switch_parses_though_an_undef_follows(folder):
    folder.write(
        "a.c",
        """
        int name(int code) {
          switch (code) {
        #define XX(code) case code: return 1;
            CODE_MAP(XX)
        #undef XX
            default: return 0;
          }
        }
        """,
    )
    assert "Read only in part" not in folder.kg("status").stdout
    assert kinds(folder, "a.c") == {"name": "function", "XX": "function"}
