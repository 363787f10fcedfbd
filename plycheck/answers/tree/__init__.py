"""Questions about a drawn game tree."""
