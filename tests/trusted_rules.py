from kengraph.tsg import Haystack, TrustedProgram


class TrustedRules:
    """Rule files that run without limits, called as a `Program` is."""

    def __init__(self, grammar, files, functions=None, cache=None):
        self._program = TrustedProgram(grammar, functions or {}, cache=cache)
        self._rules = self._program.load(files)

    def run(self, root, variables):
        return self._program.run([self._rules], root, Haystack(root.text), variables)
