"""`plycheck diff`: test a user's program, or the reference against the oracle."""
