"""How many sources each device gets, from the times that were measured. Pure arithmetic."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from math import inf

import numpy as np

from acotui.devices.teams import WIDEST_TEAM

# Shares are whole bands of sources, which every form of team divides.
BAND = WIDEST_TEAM.width

# A trial this long shows a device's speed, if it took so much longer than one of half the size.
_TELLING_SECONDS, _TELLING_GROWTH = 0.03, 1.5
_LONGEST_TRIAL_SECONDS = 1.0
# A split is judged on its quickest of so many solves, or of fewer that took so long.
_SOLVES_JUDGED, _SECONDS_JUDGED = 3, 0.3
_MOST_SPLITS = 5
# Every new split is checked on the host anew, so it must promise this much.
_WORTH_A_CHANGE = 0.96

# The sources of each device.
Split = tuple[int, ...]


def ranges_of(split: Split) -> list[range]:
    return [range(*ends) for ends in pairwise(accumulate(split, initial=0))]


class Pace:
    """A device's time for any share. It is no mere rate: a few sources leave most cores idle."""

    def __init__(self, trials: Mapping[int, float]) -> None:
        self._counts = sorted(trials)
        self.most_tried = self._counts[-1]
        # More sources never take less time, so a trial that says so was disturbed.
        self._seconds = np.minimum.accumulate([trials[n] for n in self._counts[::-1]])[::-1]

    def seconds(self, sources: int) -> float:
        beyond = max(1, sources / self.most_tried)
        return float(np.interp(sources, self._counts, self._seconds)) * beyond if sources else 0


def next_trial(trials: Mapping[int, float], total: int, to_beat: float) -> int | None:
    """Its sources, or None if these tell enough. Another device solves all within `to_beat`."""
    if not trials:
        return min(BAND, total)
    count, seconds = max(trials), trials[max(trials)]
    is_full = seconds >= _TELLING_GROWTH * trials.get(count // 2, inf)
    is_telling = is_full and seconds >= _TELLING_SECONDS
    if is_telling or count == total or seconds >= min(to_beat, _LONGEST_TRIAL_SECONDS):
        return None
    return min(2 * count, total)


def is_worth_repeating(trial_seconds: float) -> bool:
    """A first solve pays for fresh memory and cold caches, which is much of a short one."""
    return trial_seconds < _SECONDS_JUDGED


class Balancer:
    """It tries a few splits in the first solves, and then keeps the best."""

    def __init__(self, paces: Sequence[Pace], total: int, may_go_alone: bool) -> None:
        """`may_go_alone`: the fastest takes all, if the others turn out to hold it back."""
        self.paces, self._total, self._may_go_alone = paces, total, may_go_alone
        # Beside the others, each takes so many times as long as in its trials.
        self._slowdowns = [1.0] * len(paces)
        self._solves: list[Sequence[float]] = []
        self._tried: dict[Split, float] = {}
        self._is_settled = False
        self.split = self._even_split()

    def _seconds(self, device: int, sources: int) -> float:
        return self._slowdowns[device] * self.paces[device].seconds(sources)

    def _even_split(self) -> Split:
        """Each band goes to the device that would be through with it first."""
        counts = [0] * len(self.paces)
        for _ in range(0, self._total, BAND):
            ends = [self._seconds(i, min(n + BAND, self._total)) for i, n in enumerate(counts)]
            counts[ends.index(min(ends))] += BAND
        last = max(index for index, count in enumerate(counts) if count)
        counts[last] -= sum(counts) - self._total
        return tuple(counts)

    def observe(self, seconds: Sequence[float]) -> None:
        """Each device's time in one whole solve. It may change the split."""
        if self._is_settled:
            return
        self._solves.append(seconds)
        times = list(map(max, self._solves))
        if len(times) < _SOLVES_JUDGED and sum(times) < _SECONDS_JUDGED:
            return
        self._tried[self.split] = min(times)
        for index, least in enumerate(np.min(self._solves, axis=0).tolist()):
            if sources := self.split[index]:
                self._slowdowns[index] = least / self.paces[index].seconds(sources)
        self._solves = []
        promising = self._promising_split()
        self._is_settled = promising is None
        self.split = promising or min(self._tried, key=self._tried.__getitem__)

    def _promising_split(self) -> Split | None:
        hopes: dict[Split, float] = {}
        if len(self._tried) < _MOST_SPLITS:
            even = self._even_split()
            hopes[even] = max(self._seconds(*each) for each in enumerate(even))
        if self._may_go_alone:
            alone = [pace.seconds(self._total) for pace in self.paces]
            fastest = alone.index(min(alone))
            hopes[tuple(self._total * (i == fastest) for i in range(len(alone)))] = min(alone)
        bar = _WORTH_A_CHANGE * min(self._tried.values())
        untried = [split for split in hopes if split not in self._tried and hopes[split] < bar]
        return min(untried, key=hopes.__getitem__, default=None)
