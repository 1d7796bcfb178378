"""The genetic algorithm with edge assembly crossover."""
