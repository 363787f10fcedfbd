"""Questions about a drawn tree of UCT records."""
