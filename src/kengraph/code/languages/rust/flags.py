"""The flags and tags that only the rules of Rust set."""

from kengraph.code.flags import BaseFlag, BaseTag


class RustFlag(BaseFlag):
    THREAD_LOCAL = "thread-local"


class RustTag(BaseTag):
    BORROW = "borrow"  # of an `impl` block: `&`, `&mut` or nothing, as written before its type
    CFG = "cfg"  # the `#[cfg(...)]` attributes that it is under
