"""The island genetic algorithm."""
