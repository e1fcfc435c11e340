"""Events, and the bus that carries them between threads."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Self, TypeVar

from kengraph.model.arguments import checked
from kengraph.model.note_graph import GraphConfig, GraphData, GraphScope

E = TypeVar("E")


@dataclass(frozen=True)
class FileContentChangedEvent:
    path: str = ""


@dataclass(frozen=True)
class FileOpenedEvent:
    path: str = ""


@dataclass(frozen=True)
class GraphCacheInvalidatedEvent:
    pass


@dataclass(frozen=True)
class GraphFilterChangedEvent:
    config: GraphConfig = field(default_factory=GraphConfig)


@dataclass(frozen=True)
class GraphDataComputedEvent:
    scope: GraphScope = GraphScope.GLOBAL
    node_count: int = 0
    link_count: int = 0
    data: GraphData = field(default_factory=GraphData, repr=False)
    error: Exception | None = None  # set if a background computation failed


class Subscription:
    """A subscription lasts until it is cancelled, or until the `with` block around it ends."""

    def __init__(self, bus: EventBus, event_type: type, handler: Callable[[Any], object]) -> None:
        self._bus = bus
        self._event_type = event_type
        self._handler: Callable[[Any], object] | None = handler

    def cancel(self) -> None:
        self._handler = None
        self._bus._forget(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()


@checked
class EventBus:
    """Safe to share between threads. A handler may publish, subscribe and cancel."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._subscriptions: tuple[Subscription, ...] = ()
        self._queued: deque[object] = deque()

    def subscribe(self, event_type: type[E], handler: Callable[[E], object]) -> Subscription:
        subscription = Subscription(self, event_type, handler)
        with self._lock:
            self._subscriptions += (subscription,)
        return subscription

    def publish(self, event: object) -> None:
        """Deliver an event now, on this thread. A handler that fails is logged, and the others still get the event."""
        for subscription in self._subscriptions:
            if isinstance(event, subscription._event_type) and (handler := subscription._handler):
                try:
                    handler(event)
                except Exception:
                    import logging

                    logging.getLogger("kengraph").exception("A handler of %s failed", type(event).__name__)

    def queue(self, event: object) -> None:
        """Queue an event for the thread that calls `process_queued`."""
        self._queued.append(event)

    def process_queued(self) -> int:
        """Deliver, in order, the events that were waiting when this was called. Returns their number."""
        with self._lock:
            waiting = [self._queued.popleft() for _ in range(len(self._queued))]
        for event in waiting:
            self.publish(event)
        return len(waiting)

    def _forget(self, subscription: Subscription) -> None:
        with self._lock:
            self._subscriptions = tuple(other for other in self._subscriptions if other is not subscription)
