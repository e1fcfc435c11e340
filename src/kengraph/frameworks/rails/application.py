"""The methods that Rails gives to the classes of an application, by the kind of class."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, cast

from kengraph.code.languages.ruby.semantics import RubySemantics
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import UNKNOWN, Atom, External, Instance, Module, Type, Value, one
from kengraph.frameworks.rails import records
from kengraph.frameworks.rails.records import Records, items_in, outside_method
from kengraph.frameworks.rails.templates import Templates
from kengraph.frameworks.rails.views import Views

if TYPE_CHECKING:
    from kengraph.code.resolve.resolver import Resolver


class Kind(Enum):
    MODEL = auto()
    JOB = auto()
    MAILER = auto()
    CONTROLLER = auto()
    CURRENT = auto()
    HELPER = auto()


_KINDS = {
    **dict.fromkeys(("ActiveJob.Base", "ApplicationJob", "Sidekiq.Job", "Sidekiq.Worker"), Kind.JOB),
    **dict.fromkeys(("ActionMailer.Base", "ApplicationMailer"), Kind.MAILER),
    **dict.fromkeys(("ActionController.Base", "ApplicationController"), Kind.CONTROLLER),
    "ActiveSupport.CurrentAttributes": Kind.CURRENT,
}
_PERFORMS = ("perform_later", "perform_now", "perform_async", "perform_in", "perform_at", "perform_inline")
_VIEW = Instance(External("ActionView.Base"))
_SET, _WITH, _HELPERS = "ActiveJob.Base.set", "ActionMailer.Base.with", "ActionController.Helpers.helpers"
_ATTRIBUTE = "ActiveSupport.CurrentAttributes.attribute"
TYPED_METHODS = records.TYPED_METHODS | {_ATTRIBUTE, _SET, _WITH, _HELPERS}


class Application:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self.ruby = cast("RubySemantics", resolver.semantics)
        self.records = Records(self.ruby)
        self.templates = Templates(self.ruby)
        self._views = Views(self.ruby, self.templates, self.records)

    def member(self, receiver: Atom, name: str) -> Value | None:
        if type(receiver) is Module:
            return self._views.name_in_template(receiver, name) if receiver.path.endswith(".erb") else None
        if name.startswith("@"):
            return None
        if type(receiver) is Instance and items_in(receiver):
            return self.records.method_of_collection(receiver, name)
        if receiver == _VIEW:
            return self._views.helper(receiver, name) or UNKNOWN
        class_name = None if type(receiver) is External else self.ruby.constants.class_name_of(receiver)
        kind = self._kind(class_name) if class_name else None
        if kind is Kind.MODEL:
            return self.records.method_of_model(receiver, name)
        if kind is Kind.CONTROLLER and name in ("helpers", "view_context"):
            return outside_method(_HELPERS, one(_VIEW))
        if (
            kind is Kind.CURRENT
            and class_name == "Current"
            and not self.ruby.declared_method(_instance(receiver), name)
        ):
            assigned = self.ruby.resolver.published(f"rails current {name}")
            return outside_method(_ATTRIBUTE, assigned.marked()) if assigned.is_known else None
        if type(receiver) is Type:
            return self._class_method(kind, receiver, name) if kind else None
        return self._views.helper(receiver, name) if kind is Kind.HELPER else None

    def _class_method(self, kind: Kind, receiver: Type, name: str) -> Value | None:
        if (kind, name) in ((Kind.JOB, "set"), (Kind.MAILER, "with")):
            return outside_method(_SET if kind is Kind.JOB else _WITH, one(receiver))
        if kind is Kind.JOB and name in _PERFORMS:
            return self.ruby.declared_method(receiver.of, "perform")
        return self.ruby.declared_method(receiver.of, name) if kind in (Kind.MAILER, Kind.CURRENT) else None

    @memoised(None)
    def _kind(self, name: str) -> Kind | None:
        openings = self.ruby.constants.openings(name)
        if not openings:
            return None
        if self.records.is_model(name):
            return Kind.MODEL
        if openings[0].kind == "trait" and "/app/helpers/" in f"/{openings[0].unit.path}":
            return Kind.HELPER
        return next(filter(None, map(_KINDS.get, self.ruby.constants.ancestors(name))), None)


def _instance(receiver: Atom) -> Atom:
    return receiver.of if type(receiver) is Type else receiver


@memoised(None)
def application_of(resolver: Resolver) -> Application:
    return Application(resolver)
