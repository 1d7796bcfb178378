"""Graphs for shortest paths: the struct, its generators and its readers."""
