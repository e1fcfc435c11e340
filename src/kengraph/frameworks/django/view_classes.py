"""What the generic views of Django and its REST framework do with a request: their verbs, and the methods they call."""

from __future__ import annotations

import re
from collections.abc import Iterable

_FRAMEWORKS = ("django.", "rest_framework.")
# The action that each verb runs, by a word in the name of a generic API view or of its mixin.
_ACTIONS = {
    "List": {"get": "list"},
    "Create": {"post": "create"},
    "Retrieve": {"get": "retrieve"},
    "Update": {"put": "update", "patch": "partial_update"},
    "Destroy": {"delete": "destroy"},
}
_VIEWSETS = {"ModelViewSet": "ListCreateRetrieveUpdateDestroy", "ReadOnlyModelViewSet": "ListRetrieve"}
_VERBS_OF_VIEWS = {
    r"(Base)?(Template|List|Detail|\w*Archive(Index)?|DateDetail|Password\w*(Done|Complete))View": ("get",),
    r"(Base|Process)?(Form|Create|Update|Login|Password(Change|Reset|ResetConfirm))View": ("get", "post"),
    r"(Base)?DeleteView": ("get", "post", "delete"),
    r"DeletionMixin": ("post", "delete"),
    r"View|(Generic)?APIView|\w+Mixin|\w*ViewSet": (),
}

# The members that the framework uses on every request, and those that it uses for an action that it implements.
ALWAYS_USED = (
    "setup",
    "dispatch",
    "test_func",
    "has_permission",
    "get_permission_required",
    "initial",
    "get_permissions",
    "get_authenticators",
    "get_throttles",
    "check_permissions",
    "finalize_response",
)
_QUERY = ("get_queryset", "filter_queryset")
_OBJECT = (*_QUERY, "get_object", "check_object_permissions")
_SERIALIZER = ("get_serializer", "get_serializer_class", "get_serializer_context", "serializer_class")
_FORM = ("get_form", "get_form_class", "get_form_kwargs", "get_initial", "form_class")
_PAGE = ("get_context_data", "get_template_names", "render_to_response", "get_paginate_by", "get_ordering")
_SUBMISSION = (*_OBJECT, *_FORM, *_PAGE, "form_valid", "form_invalid", "get_success_url", "get_success_message")
USED_FOR = {
    "list": (*_QUERY, *_SERIALIZER, "paginate_queryset", "get_paginated_response", "filterset_class"),
    "create": (*_SERIALIZER, "perform_create", "get_success_headers"),
    "retrieve": (*_OBJECT, *_SERIALIZER),
    "update": (*_OBJECT, *_SERIALIZER, "perform_update"),
    "partial_update": (*_OBJECT, *_SERIALIZER, "perform_update", "update"),
    "destroy": (*_OBJECT, "perform_destroy"),
    "get": (*_OBJECT, *_FORM, *_PAGE, "get_redirect_url"),
    "post": _SUBMISSION,
    "delete": (*_OBJECT, "get_success_url"),
}
USED_BY_ANY_ACTION = (*_OBJECT, *_SERIALIZER)


def is_api_view(bases: Iterable[str]) -> bool:
    return any(base.startswith("rest_framework") for base in bases)


def inherited_actions(bases: Iterable[str]) -> set[str]:
    """Those of a viewset."""
    words = "".join(_VIEWSETS.get(name, name) for base in bases if is_api_view([base]) for name in [_last(base)])
    return {action for word, actions in _ACTIONS.items() if word in words for action in actions.values()}


def inherited_verbs(bases: Iterable[str]) -> dict[str, str]:
    """The action of each verb that the bases handle. The verb "" stands for all, where a base is not known to us."""
    found: dict[str, str] = {}
    for base in bases:
        name = _last(base)
        listed = (verbs for pattern, verbs in _VERBS_OF_VIEWS.items() if re.fullmatch(pattern, name))
        verbs = next(listed, None) if base.startswith(_FRAMEWORKS) or name.endswith("Mixin") else None
        if base.startswith("rest_framework.generics."):
            found |= {
                verb: each for word, actions in _ACTIONS.items() if word in name for verb, each in actions.items()
            }
        elif verbs is not None:
            found |= {verb: verb for verb in verbs}
        elif not base.startswith(("builtins.", "typing.", "abc.")) and "." in base:
            found[""] = "get"
    return found


def _last(name: str) -> str:
    return name.rpartition(".")[2]
