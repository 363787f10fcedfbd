"""The reference implementation of SEMANTICS.md: plain recursion, as on lecture slides.

Clarity comes before speed. Each algorithm is a class, so that a variant can override one method.
"""

from plycheck_reference.full import evaluate
from plycheck_reference.pruned import alphabeta

__all__ = ["alphabeta", "evaluate"]
