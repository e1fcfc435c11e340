"""The names that a test file has without importing them."""

from kengraph.code.resolve.conventions import Conventions

CONVENTIONS = Conventions(
    global_names=frozenset(
        {"describe", "it", "test", "expect", "jest"}
        | {"before", "beforeEach", "beforeAll", "after", "afterEach", "afterAll"}
    )
)
