"""Shortest paths between all pairs."""
