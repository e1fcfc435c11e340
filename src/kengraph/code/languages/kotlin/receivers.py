"""The implicit receivers at a place in the code: one frame for each class, extension and lambda around it."""

from __future__ import annotations

from typing import NamedTuple

from kengraph.code.resolve.values import NOTHING, Closure, Instance, Row, Text, Value, class_of, is_builtin, one


class Frame(NamedTuple):
    label: str  # as in `this@label`
    receiver: Value = NOTHING  # unknown in a lambda if its expected type is unknown
    statics: Value = NOTHING  # of a class: its type, which has the nested classes and the companion
    it: Value = NOTHING
    is_lambda: bool = False

    def to_value(self) -> Value:
        """Encode the frame as a value, because the rules pass frames from one expression to another."""
        heading = Value((Text(self.label), Text("lambda" if self.is_lambda else "")))
        return one(Row((heading, self.receiver, self.statics, self.it)))


def frames_from_value(value: Value) -> list[Frame]:
    """The innermost first."""
    frames = []
    for row in value.of_kind(Row):
        heading, receiver, statics, it = row.items
        label, kind = heading.texts
        frames.append(Frame(label, receiver, statics, it, bool(kind)))
    return frames


def receivers_of(frames: list[Frame]) -> list[Value]:
    return [value for frame in frames for value in (frame.receiver, frame.statics) if value.options]


def split_receiver(function_type: Closure) -> tuple[Value, tuple[Value, ...]]:
    """A function type's receiver, or nothing, and its parameters. The rules put the receiver last, in a wrapper."""
    for last in function_type.parameters[-1:]:
        for wrapper in last.of_kind(Instance):
            if is_builtin(class_of(wrapper), "Receiver_"):
                return wrapper.arguments[0], function_type.parameters[:-1]
    return NOTHING, function_type.parameters
