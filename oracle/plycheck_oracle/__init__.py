"""SEMANTICS.md on explicit stacks: nothing here recurses, so a game may have any depth."""

from plycheck_oracle.full_search import evaluate
from plycheck_oracle.pruned_search import alphabeta

__all__ = ["alphabeta", "evaluate"]
