"""The routes of `devise_for` that lead to the project's own controllers, spelled out as plain routes."""

from __future__ import annotations

from collections.abc import Iterator

from kengraph.code.english import singular_of
from kengraph.frameworks.rails.dsl import Call, table, word, words

# For each controller: the verbs, the action, and the segments of the path, each of which `path_names` can replace.
_ROUTES = {
    "sessions": ("get new sign_in", "post create sign_in", "delete destroy sign_out"),
    "registrations": (
        *("get new sign_up", "post create", "get edit edit", "patch,put update", "delete destroy"),
        "get cancel cancel",
    ),
    "passwords": (
        "get new password new",
        "post create password",
        "get edit password edit",
        "patch,put update password",
    ),
    "confirmations": ("get new confirmation new", "post create confirmation", "get show confirmation"),
    "unlocks": ("get new unlock new", "post create unlock", "get show unlock"),
}


def spelled_out(call: Call) -> Iterator[Call]:
    options = call.options
    path_names, skipped = table(options.get("path_names")), words(options.get("skip"))
    wanted = [part for part in words(options.get("only")) or _ROUTES if part not in skipped and "all" not in skipped]
    for resource in words(call.arguments):
        one = word(options.get("singular")) or singular_of(resource)
        for part, controller in table(options.get("controllers")).items():
            for verbs, action, *segments in map(str.split, _ROUTES.get(part, ()) if part in wanted else ()):
                path = "/".join([word(options.get("path", resource)), *(word(path_names.get(s, s)) for s in segments)])
                is_named = action in ("new", "edit", "cancel") or (part, action) == ("sessions", "destroy")
                name = f"{one}_{singular_of(part)}"
                if is_named:
                    name = f"{action}_{name}"
                yield Call("match", [path], {"to": f"{word(controller)}#{action}", "via": verbs.split(","), "as": name})
