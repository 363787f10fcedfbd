"""plycheck beside OpenSpiel. docs/speed.md has the method."""
