"""An answer key in words: verdicts, problems, citations and the Markdown report."""
