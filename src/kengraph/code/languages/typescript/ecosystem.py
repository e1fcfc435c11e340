"""A name's package is its first segment, with its scope. The dot in a package such as `socket.io` cuts it short."""

from kengraph.code.origin import Ecosystem, first_segment

_MODULES = """
    globalThis assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
    domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
    stream string_decoder timers tls trace_events tty url util v8 vm wasi worker_threads zlib
"""
_STANDARD = frozenset(_MODULES.split())  # the globals, and Node's own modules


def _package_of(name: str) -> str:
    scope, slash, rest = name.partition("/")
    return f"{scope}/{first_segment(rest)}" if slash and scope.startswith("@") else first_segment(name)


ECOSYSTEM = Ecosystem("npm", _package_of, lambda name: first_segment(name) in _STANDARD)
