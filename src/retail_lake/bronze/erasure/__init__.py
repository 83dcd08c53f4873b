"""Erasing customers: the only rewrite of bronze, and the same for every row that lands later."""
