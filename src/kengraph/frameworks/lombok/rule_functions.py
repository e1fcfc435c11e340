"""Functions for Lombok's rules."""

from kengraph.frameworks.lombok import members

FUNCTIONS = {
    "lombok-accessors": members.accessors,
    "lombok-annotation": members.annotation,
    "lombok-fields": members.instance_fields,
}
