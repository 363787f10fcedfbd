"""The oracle: an implementation of SEMANTICS.md, against which the reference is checked.

Its searches use explicit stacks instead of recursion, so that a game may have any depth.
"""

from plycheck_oracle.full_search import evaluate
from plycheck_oracle.pruned_search import alphabeta

__all__ = ["alphabeta", "evaluate"]
