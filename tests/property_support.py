"""Hypothesis's profiles, and what the property tests share.

A test states how many examples a quick run tries. `--hypothesis-profile fuzz` multiplies that.
"""

import os
from functools import cache

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

_QUICK_EXAMPLES = 100
_MOST_EVENLY_SAMPLED = 100

settings.register_profile(
    "quick",
    max_examples=_QUICK_EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    report_multiple_bugs=False,
    phases=[phase for phase in Phase if phase != Phase.explain],  # it would run a slow test hundreds of times more
)
settings.register_profile(
    "fuzz",
    settings.get_profile("quick"),
    max_examples=50 * _QUICK_EXAMPLES,
    derandomize=False,
    database=settings.get_profile("default").database,
    print_blob=True,
)
settings.load_profile("quick")

# Hypothesis mixes in the constants of whichever of our modules are loaded, so a test's examples would depend on the
# tests before it. It has no setting for that.
assert hasattr(providers, "is_local_module_file")
providers.is_local_module_file = lambda _: False


def _scaled(count):
    return count * settings().max_examples // _QUICK_EXAMPLES


def examples(count):
    return settings(max_examples=_scaled(count))


def _run(test, options):
    if options.derandomize:  # or every parameter of the calling test would get the same examples
        test = seed(os.environ["PYTEST_CURRENT_TEST"])(test)
    options(test)()


def for_all(count, **strategies):
    """Runs the decorated function at once, so that the test around it can go on to check what the examples covered."""
    return lambda check: _run(given(**strategies)(check), examples(count))


def scenarios(count):
    """Like `for_all`, for a slow function that draws as it goes. It is given `draw`."""

    def run(play):
        # Hypothesis starts with the simplest example, which would repeat one dull step. None takes its place.
        @given(st.none() | st.data())
        def check(data):
            if data is not None:
                play(data.draw)

        _run(check, settings(max_examples=1 + _scaled(count)))

    return run


@cache
def below(limit):
    """Spread evenly. Over a wide range, `integers` and `sampled_from` give mostly small numbers."""
    if limit <= _MOST_EVENLY_SAMPLED:
        return st.sampled_from(range(limit))
    return st.binary(min_size=4, max_size=4).map(lambda fraction: int.from_bytes(fraction) * limit >> 32)


def pick(draw, options):
    """Shrinks towards the first. Cheaper than making a strategy for options that are used once."""
    return options[draw(below(len(options)))]


def _sizes(least, most):
    return below(most - least + 1).map(lambda extra: least + extra)


def several(elements, least, most):
    """Lists of evenly spread lengths. Those of `lists` are nearly all short."""
    return _sizes(least, most).flatmap(cache(lambda size: st.lists(elements, min_size=size, max_size=size)))


def joined(pieces, least, most):
    """Text of up to 256 different pieces. A byte stands for each, since one draw of many bytes is far cheaper."""
    assert len(pieces) <= 256
    codes = _sizes(least, most).flatmap(lambda size: st.binary(min_size=size, max_size=size))
    return codes.map(lambda drawn: "".join(pieces[code % len(pieces)] for code in drawn))
