"""Matches between agents, and the course's experiments."""
