"""PHP's nodes: their ids, kinds and attributes. Resolution is in cases/php.txt."""

SOURCE = """<?php
namespace Shop\\Data;

use Psr\\Log\\Logger as Log;

const LIMIT = 3;

/** A store. */
#[Entity]
abstract class Store {
    /** Its name. */
    private string $name;

    public function __construct(private ?Log $log) {}

    /**
     * The name.
     */
    abstract public static function name(int $length = 1): string;
}
interface Saves {}
trait Audits {}
enum Status { case Open; }
$local = function () {};
"""


def test_ids_and_kinds(folder):
    folder.write("a.php", SOURCE)
    assert {id_: node.kind for id_, node in folder.nodes().items() if node.path} == {
        "a.php": "module",
        "a.php::import:Log": "import",
        "a.php::LIMIT": "variable",
        "a.php::Store": "class",
        "a.php::Store.$name": "variable",
        "a.php::Store.$log": "variable",
        "a.php::Store.__construct": "function",
        "a.php::Store.name": "function",
        "a.php::Saves": "interface",
        "a.php::Audits": "trait",
        "a.php::Status": "enum",
        "a.php::Status.Open": "variable",
    }


def test_attributes(folder):
    folder.write("a.php", SOURCE)
    nodes = folder.nodes()
    store, method = nodes["a.php::Store"], nodes["a.php::Store.name"]
    assert (store.attrs["doc"], store.attrs["is_abstract"]) == ("A store.", True)
    assert method.fqn == "Shop.Data.Store.name"
    assert method.attrs["signature"] == "abstract public static function name(int $length = 1): string"
    assert (method.attrs["doc"], method.attrs["is_static"]) == ("The name.", True)
    assert nodes["a.php::Store.$name"].attrs["doc"] == "Its name."
    assert nodes["a.php::Store.$log"].attrs["type_ref"] == "?Log"


def test_no_full_name_takes_the_namespace_beside_it(folder):
    folder.write("a.php", "<?php namespace Shop { class Cart {} } namespace { function helper() {} }")
    assert folder.nodes()["a.php::helper"].fqn == "helper"
