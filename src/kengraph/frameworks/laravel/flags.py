"""The flags that only the rules of Laravel set."""

from kengraph.code.flags import BaseFlag


class LaravelFlag(BaseFlag):
    QUERY_SCOPE = "query-scope"  # a method with `#[Scope]`
    COMPUTED = "computed"  # a method with Livewire's `#[Computed]`
