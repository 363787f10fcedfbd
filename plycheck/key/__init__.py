"""The answer key: fixtures, the questions that they ask, and the verdicts."""
