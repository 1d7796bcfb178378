"""Shortest paths: from one source, and between all pairs."""
