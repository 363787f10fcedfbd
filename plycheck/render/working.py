"""The name under which render/solution.py imports the working."""

from plycheck.render.narration import tree_working

working_lines = tree_working
