"""Reading a live database's tables."""
