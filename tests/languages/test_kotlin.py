def test_kinds_and_ids(folder):
    folder.write(
        "Cart.kt",
        """
        package shop.till
        interface Priced
        enum class Size { SMALL }
        object Log
        typealias Names = List<String>
        class Cart(val owner: String, seed: Int = 0) {
            constructor() : this("")
            companion object
            fun add(items: kotlin.collections.Map<String, List<Int>>, vararg notes: String?) { val local = 1 }
            fun each(action: suspend (item: List<Int>) -> Set<Int>) {}
        }
        fun <T> List<T>.second() = this[1]
        val Cart.size get() = 0
        """,
    )
    nodes = {id_.partition("::")[2]: node for id_, node in folder.nodes().items() if "::" in id_}
    assert {key: node.kind for key, node in nodes.items()} == {
        "Priced": "interface",
        "Size": "enum",
        "Size.SMALL": "variable",
        "Log": "class",
        "Names": "type_alias",
        "Cart": "class",
        "Cart.owner": "variable",
        "Cart.constructor(String,Int)": "function",
        "Cart.constructor()": "function",
        "Cart.Companion": "class",
        "Cart.add(Map,String?[])": "function",
        "Cart.each((List)->Set)": "function",
        "List.second()": "function",
        "Cart.size": "variable",
    }
    assert (nodes["List.second()"].name, nodes["List.second()"].fqn) == ("second", "shop.till.second")


def test_attributes(folder):
    folder.write(
        "Cart.kt",
        """
        /** Marks a builder. */
        @DslMarker
        annotation class Dsl

        /** Holds items. */
        abstract class Cart(/** Who pays. */ val owner: String) {
            /**
             * Pays for everything.
             */
            suspend fun pay(tip: Int = 0): Boolean = true
            abstract fun clear()
            @Test fun check() {}
        }
        """,
    )
    attrs = {id_.partition("::")[2]: node.attrs for id_, node in folder.nodes().items()}
    assert attrs["Dsl"]["doc"] == "Marks a builder."
    assert attrs["Cart"]["doc"] == "Holds items."
    assert attrs["Cart"]["fields"] == ["owner"]
    assert attrs["Cart.owner"]["type_ref"] == "String"
    assert attrs["Cart.pay(Int)"]["doc"] == "Pays for everything."
    assert attrs["Cart.pay(Int)"]["signature"] == "suspend fun pay(tip: Int = 0): Boolean"
    assert attrs["Cart.pay(Int)"]["is_async"]
    assert attrs["Cart.clear()"]["is_abstract"]
    assert attrs["Cart.check()"]["is_test"]


def test_respelling_keeps_positions(folder):
    folder.write("A.kt", 'class A\n  @Named("é") constructor(val size: Int) { fun f() {} }')
    nodes = folder.nodes()
    assert [(nodes[id_].line, nodes[id_].column) for id_ in ("A.kt::A.size", "A.kt::A.f()")] == [(2, 31), (2, 48)]
