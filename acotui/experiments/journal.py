"""The cells that an unfinished sweep has done, so that the same sweep goes on from there."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from platformdirs import user_cache_path

from acotui.experiments.axes import Cell
from acotui.experiments.points import Point
from acotui.fingerprint import release
from acotui.problems.graphs.graph import Graph


def _key(cells: Sequence[Cell], where: object) -> str:
    """An edited input or another release makes it another sweep."""
    digest = hashlib.sha256(repr((release(), where)).encode())
    for problem in {id(cell.task.problem): cell.task.problem for cell in cells}.values():
        if isinstance(problem, Graph):
            digest.update(repr((problem.digest(), problem.scale)).encode())
            continue
        digest.update(problem.metric.encode())
        for array in (problem.points, problem.weights):
            digest.update(b"" if array is None else array.tobytes())
    for _, task, controls in cells:
        given = sorted(
            (name, str(value)) for name, value in task.options.items() if value is not None
        )
        digest.update(repr((task.workload, task.problem.name, given, controls)).encode())
    return digest.hexdigest()[:24]


class Journal:
    """A line for each cell. One that a kill has cut short is left out."""

    def __init__(self, cells: Sequence[Cell], where: object) -> None:
        self._file = user_cache_path("acotui") / "sweeps" / _key(cells, where)
        # Why the sweep could not be resumed from here.
        self.fault: str | None = None

    def read(self) -> dict[int, list[Point]]:
        done = {}
        with suppress(OSError):
            for line in self._file.read_bytes().splitlines():
                with suppress(msgspec.DecodeError, IndexError, UnicodeError):
                    points = msgspec.json.decode(line, type=list[Point])
                    done[points[0].cell] = points
        return done

    def add(self, points: Sequence[Point]) -> None:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._file.open("ab") as stream:
                stream.write(b"\n" + msgspec.json.encode(points))
        except OSError as error:
            self.fault = f"this sweep cannot resume: {self._file.parent}: {error.strerror}"

    def discard(self) -> None:
        with suppress(OSError):
            self._file.unlink()
