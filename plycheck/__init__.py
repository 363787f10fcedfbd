"""Exact, cross-checked answers for game-tree search."""
