"""Find the requests that a call makes, also through the project's own wrappers.

A request belongs to the place where its path is spelled. So a call of a wrapper makes the requests that the wrapper
makes with its arguments, less those that the wrapper makes whatever it is given.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from kengraph.code.facts import SENT, Op, spelling
from kengraph.code.resolve.entities.clients import UNDECLARED, VERBS, Sent, by_verb
from kengraph.code.resolve.entities.request_reader import FORWARDED, Request, RequestReader
from kengraph.code.resolve.entities.spots import Frame, Spot
from kengraph.code.resolve.entities.tracer import Tracer, listed_for
from kengraph.code.resolve.entities.variations import for_each_row, inherited_senders
from kengraph.code.resolve.entities.wrappers import stated_by
from kengraph.code.resolve.memo import memoised
from kengraph.code.resolve.values import MAX_ALTERNATIVES, External, Function, Unknown
from kengraph.code.resolve.workspace import Declaration
from kengraph.model.endpoints import UNKNOWN_TEXT, Manner, route_name_in
from kengraph.model.paths import is_test
from kengraph.model.urls import is_unknown_path


class Requests:
    def __init__(self, tracer: Tracer) -> None:
        self.memo = tracer.memo
        self._tracer = tracer
        self._reader = RequestReader(tracer)
        self._clients = tracer.resolver.clients
        self._is_of_a_client = cache(lambda name: any(re.fullmatch(each.calls, name) for each in self._clients))
        self._reversers = "|".join(routing.reversers for routing in tracer.resolver.routings)

    def made_by(self, call: Spot) -> list[Request]:
        if call.op == Op.DEFINITION:
            return self._inherited_by(call.unit.declaration(call.text))
        found = self._sent(call)
        if len(found) > 1 and (for_rows := for_each_row(self._tracer, call)):
            found = tuple({request: None for each in for_rows for request in self._sent(each)})
        if found and not self._direct(call):
            own = {each for frame in self._tracer.frames(call) for _, made in self._in(frame.function) for each in made}
            found = tuple(request for request in found if request not in own)
        return [request for request in found if _is_worth_keeping(request)]

    def _inherited_by(self, subclass: Declaration | None) -> list[Request]:
        """The requests of a class's inherited methods, where the class itself supplies a part of the URL."""
        found: list[Request] = []
        for method in inherited_senders(self._tracer, subclass) if subclass and not is_test(subclass.unit.path) else ():
            for call, alone in self._in(method):
                found += [each for each in self._sent(call._replace(assumed=subclass)) if each not in alone]
        return [each for each in dict.fromkeys(found) if _is_worth_keeping(each)]

    @memoised(())
    def _sent(self, call: Spot) -> tuple[Request, ...]:
        found = list(self._direct(call))
        for frame in self._tracer.frames(call) if call.op == Op.CALL and not found else ():
            found += self._through(frame)
        return tuple(dict.fromkeys(found))[:MAX_ALTERNATIVES]

    def _through(self, frame: Frame) -> Iterator[Request]:
        for inner, alone in self._in(frame.function):
            # Where the frames run out, it is still known that the function sends something.
            for request in self._sent(inner._replace(frame=frame)) or filter(_is_lost, alone):
                yield from self._completed(request, frame) if request.manner is Manner.PAGE else [request]

    def _completed(self, request: Request, frame: Frame) -> list[Request]:
        """Take from a wrapper's arguments what was lost inside it, as scripts merge options in many ways."""
        if request.method and not _is_lost(request):
            return [request]
        stated = stated_by(self._tracer, frame)
        methods = [request.method] if request.method else self._reader.methods(stated)
        read = self._reader.read(stated, request.manner, request.follows_redirects) if _is_lost(request) else ()
        found = [each._replace(base=each.base or request.base) for each in read] or [request]
        return [each._replace(method=method) for each in found for method in methods]

    @memoised(())
    def _in(self, function: Declaration) -> tuple[tuple[Spot, tuple[Request, ...]], ...]:
        """The calls in a function that make requests, with what is known of those from the function alone."""
        return tuple((call, made) for call in listed_for(function, SENT) if (made := self._sent(call)))

    @memoised(())
    def _direct(self, call: Spot) -> tuple[Request, ...]:
        if call.op == Op.TUPLE:  # stated by a rule
            url, methods, by = call.operands
            clients = [each for each in self._clients if self._tracer.is_named(by, each.calls)]
            follows, is_sure = any(each.follows_redirects for each in clients), clients or by.op == Op.NOTHING
            return tuple(self._reader.read(Sent([url], [methods]), Manner(call.text), follows)) if is_sure else ()
        if call.op != Op.CALL:
            return ()
        names, method = self._callee_names(call), call.method_name
        known = list(filter(self._is_of_a_client, names))
        for client in self._clients:
            chained = [method] if method in client.chained else []
            for name in chained or [name for name in known if re.fullmatch(client.calls, name)]:
                if sent := client.read(self._tracer, call, name.rpartition(".")[2]):
                    senders = self._tracer.value(sent.sender).of_kind(Function) if sent.sender else []
                    passed_on = tuple(each for f in senders for each in self._through(Frame(f.declaration, call)))
                    return passed_on or tuple(self._reader.read(sent, client.manner, client.follows_redirects))
        if self._reversers and any(re.fullmatch(self._reversers, name) for name in names):
            return tuple(self._reader.read(Sent([call], ""), Manner.LINK, False))
        return tuple(self._guessed(call))

    def _callee_names(self, call: Spot) -> list[str]:
        tracer, callee = self._tracer, call.callee
        names = [name for source in (callee, *tracer.sources(callee)) for name in tracer.names(source)]
        if called := call.method_called:
            owners = [called.receiver, *tracer.sources(called.receiver)]
            owners += [owner.callee for owner in owners if owner.op == Op.CALL]
            names += [f"{name}.{spelling(called.name)}" for owner in owners for name in tracer.names(owner)]
            names += [f"{name}.{spelling(called.name)}" for name in self._undeclared(owners)]
        return list(dict.fromkeys(names + self._undeclared(tracer.sources(callee))))

    def _undeclared(self, spots: Sequence[Spot]) -> list[str]:
        named = (spot for spot in spots if spot.op in (Op.LOOKUP, Op.MEMBER))
        return [UNDECLARED + spelling(spot.text) for spot in named if self._is_undeclared(spot)]

    def _is_undeclared(self, spot: Spot) -> bool:
        atoms = self._tracer.value(spot).options
        return all(type(atom) is Unknown or (type(atom) is External and atom.is_guess) for atom in atoms)

    def _guessed(self, call: Spot) -> Iterator[Request]:
        """In a test, `anything.get(URL)` is probably a request. With a route's name, nothing else fits."""
        if not (call.method_name.lower() in VERBS and is_test(call.unit.path)):
            return
        callee = self._tracer.value(call.operands[0])
        if callee.of_kind(Function) or any(not each.is_guess for each in callee.of_kind(External)):
            return
        sent = by_verb(self._tracer, call, call.method_name)
        for request in self._reader.read(sent, Manner.GUESS, True) if sent else ():
            if route_name_in(request.url):
                yield request._replace(manner=Manner.TEST)
            elif request.url.startswith(("/", FORWARDED)):
                yield request


def _is_lost(request: Request) -> bool:
    """Whether nothing is known of the URL of a script's request."""
    return request.manner is Manner.PAGE and (is_unknown_path(request.url) or request.url == FORWARDED)


def _is_worth_keeping(request: Request) -> bool:
    """A test's request to an unknown URL is kept, since any endpoint may serve it."""
    says_something = request.manner is Manner.TEST or bool(request.url.replace(UNKNOWN_TEXT, ""))
    return says_something and request.url != FORWARDED
