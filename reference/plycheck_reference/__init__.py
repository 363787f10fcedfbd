"""SEMANTICS.md as plain recursion, to be read beside the slides. Clarity comes before speed.

Each algorithm is a class whose methods are its steps, so a variant overrides one of them.
"""

from plycheck_reference.full import evaluate
from plycheck_reference.pruned import alphabeta

__all__ = ["alphabeta", "evaluate"]
