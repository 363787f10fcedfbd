"""Other people's searches, compared with ours."""
