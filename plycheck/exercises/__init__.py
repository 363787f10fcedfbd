"""Fresh exercises, and their sheets."""
