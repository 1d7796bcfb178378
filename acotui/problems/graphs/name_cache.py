"""Looks up many short names at once, where a dictionary waits for memory at each one."""

import numpy as np

from acotui.problems.cities import Integers
from acotui.problems.graphs.numbers import Numbers

UNKNOWN = -1
_PROBES, _LEAST_BITS = 8, 10
_GOLDEN_RATIO = 0x9E3779B97F4A7C15


class NameCache:
    """A hash table for byte strings, padded to whole words. It may forget, but never errs."""

    def __init__(self) -> None:
        self._clear(_LEAST_BITS, 1)

    def _clear(self, bits: int, width: int) -> None:
        self._bits, self._width, self._count = bits, width, 0
        # A slot has the words of a name, then its index plus one.
        self._slots: Numbers = np.zeros((2**bits + _PROBES, width + 1), np.uint64)

    def _resize(self, bits: int, width: int) -> None:
        if (bits, width) != (self._bits, self._width):
            held = self._slots.compress(self._slots[:, -1] != 0, axis=0)
            words = np.pad(held[:, :-1], ((0, 0), (0, width - self._width)))
            self._clear(bits, width)
            self._add(words, held[:, -1])

    def _words(self, names: Numbers) -> Numbers:
        self._resize(self._bits, max(self._width, names.itemsize // 8))
        padded = names.astype(f"S{8 * self._width}", copy=False)
        return padded.view(np.uint64).reshape(-1, self._width)

    def _homes(self, words: Numbers) -> Integers:
        mixed = np.zeros(len(words), np.uint64)
        for word in words.T:
            mixed ^= word
            mixed ^= mixed >> 29
            mixed *= _GOLDEN_RATIO
        return (mixed >> (64 - self._bits)).view(np.int64)

    def find(self, names: Numbers) -> Integers:
        words = self._words(names)
        return self._find(words, self._homes(words), _PROBES)

    def _find(self, words: Numbers, places: Integers, probes: int) -> Integers:
        slots = self._slots.take(places, axis=0)
        indices: Integers = slots[:, -1].astype(np.int32) - 1
        differs = np.logical_or.reduce([slots[:, at] != word for at, word in enumerate(words.T)])
        others = np.flatnonzero(differs & (indices != UNKNOWN))
        indices[others] = UNKNOWN
        if probes > 1:
            indices[others] = self._find(words.take(others, axis=0), places[others] + 1, probes - 1)
        return indices

    def add(self, names: Numbers, indices: Integers) -> None:
        self._resize(max(self._bits, (2 * (self._count + len(names))).bit_length()), self._width)
        self._add(self._words(names), (indices + 1).astype(np.uint64))

    def _add(self, words: Numbers, values: Numbers) -> None:
        places, stored = self._homes(words), self._slots[:, -1]
        for _ in range(_PROBES):
            free = np.flatnonzero(stored[places] == 0)
            # Of those that want one slot, only the one whose claim stays there writes to it.
            stored[places[free]] = free
            won = free[stored[places[free]] == free.view(np.uint64)]
            self._slots[places[won], :-1] = words.take(won, axis=0)
            stored[places[won]] = values[won]
            self._count += len(won)
            left = np.flatnonzero(stored[places] != values)
            words, places, values = words.take(left, axis=0), places[left] + 1, values[left]
