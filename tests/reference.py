"""The algorithms in plain NumPy and double precision, from the textbook."""

import math

import numpy as np

MASK = 2**64 - 1


def distances_of(cities):
    everyone = np.arange(cities.size)
    return cities.distances(everyone[:, None], everyone[None, :])


def log_weights(trails, distances, alpha, beta):
    return alpha * np.log(trails.astype(float)) - beta * np.log(np.maximum(distances, 0.5))


def odds(log_weight_rows, allowed):
    scores = np.where(allowed, log_weight_rows, -np.inf)
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def nearest_neighbour_length(distances):
    tour = [0]
    while len(tour) < len(distances):
        left = [city for city in range(len(distances)) if city not in tour]
        tour.append(min(left, key=lambda city: distances[tour[-1], city]))
    return sum(distances[a, b] for a, b in zip(tour, tour[1:] + tour[:1], strict=True))


def updated_trails(trails, following, distances, rho, symmetric):
    """Trails are in units of their first value, ants / nearest-neighbour length."""
    ants, size = following.shape
    first_value = ants / max(nearest_neighbour_length(distances), 1)
    laid = np.zeros((size, size))
    for successors in following:
        laid[np.arange(size), successors] += 1 / max(
            distances[np.arange(size), successors].sum(), 1
        )
    if symmetric:
        laid = laid + laid.T
    return np.maximum((1 - rho) * trails.astype(float) + laid / first_value, 1e-20)


def _scramble(x):
    x = ((x & MASK) ^ (x & MASK) >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


def homes(seed, step, ants, size):
    """Where each ant starts, in the device's numbering. A closed tour does not show it."""
    key = _scramble(_scramble(seed + 0x9E3779B97F4A7C15) + step)
    return np.array(
        [(_scramble(_scramble(key + ant)) & 0xFFFFFFFF) * size >> 32 for ant in range(ants)]
    )


def random_tour(seed, number, size):
    """The tour of `kernels/tours/shuffle.h`."""
    key = _scramble(_scramble(_scramble(seed + 0x9E3779B97F4A7C15)) + number)

    def turned(index, count, choice):
        x = (choice.astype(np.uint32) ^ np.uint32(key & 0xFFFFFFFF)) * np.uint32(0x9E3779B1)
        x = (x ^ x >> 16) * np.uint32(0x21F0AAAD) + np.uint32(key >> 32)
        bits = (x ^ x >> 15) * np.uint32(0x735A2D97)
        return (index + (bits.astype(np.int64) * count >> 32)) % count

    columns = math.ceil(math.sqrt(size))
    tour = np.arange(size)
    again = np.ones(size, bool)
    while again.any():
        row, column = np.divmod(tour[again], columns)
        for turn in range(0, 32 if size < 64 else 8, 2):
            row = turned(row, -(-size // columns), turn << 16 | column)
            column = turned(column, columns, (turn + 1) << 16 | row)
        tour[again] = row * columns + column
        again = tour >= size
    return tour


def gains(distances, tour):
    """Of every 2-opt move, by the places of its two edges."""
    following = np.roll(tour, -1)
    edges = distances[tour, following]
    added = distances[np.ix_(tour, tour)] + distances[np.ix_(following, following)]
    return np.triu(edges[:, None] + edges[None, :] - added, 2)


def climb(distances, tour):
    """Makes the best move, and of equals the first, until none gains."""
    tour = np.array(tour)
    while (table := gains(distances, tour)).max() > 0:
        first, second = np.unravel_index(table.argmax(), table.shape)
        tour[first + 1 : second + 1] = tour[first + 1 : second + 1][::-1].copy()
    return tour


def order_crossovers(receiver, donor):
    """Every child that the two can have."""
    size = len(donor)
    for start in range(size):
        for count in range(2, size):
            kept = (donor + donor)[start : start + count]
            resume = receiver.index(kept[-1])
            yield kept + [
                city for city in receiver[resume:] + receiver[:resume] if city not in kept
            ]
