"""The data sections of a TSPLIB file: coordinates, weights, and lists of cities."""

from collections.abc import Callable, Iterator

import numpy as np

from acotui.problems.cities import Integers, narrowed
from acotui.problems.limits import MAX_CITIES, MAX_COORDINATE, MAX_WEIGHT
from acotui.problems.lines import Lines, quoted
from acotui.problems.metrics import Floats

# The columns that a layout gives for row i of n. A triangle by columns is the other one by rows.
LAYOUTS: dict[str, Callable[[int, int], range]] = {
    "FULL_MATRIX": lambda i, n: range(n),
    "UPPER_ROW": lambda i, n: range(i + 1, n),
    "LOWER_ROW": lambda i, n: range(i),
    "UPPER_DIAG_ROW": lambda i, n: range(i, n),
    "LOWER_DIAG_ROW": lambda i, n: range(i + 1),
}
LAYOUTS |= {
    "UPPER_COL": LAYOUTS["LOWER_ROW"],
    "LOWER_COL": LAYOUTS["UPPER_ROW"],
    "UPPER_DIAG_COL": LAYOUTS["LOWER_DIAG_ROW"],
    "LOWER_DIAG_COL": LAYOUTS["UPPER_DIAG_ROW"],
}
_NUMBER_STARTS = tuple("+-.0123456789")


def holds_numbers(line: str) -> bool:
    return line.lstrip('",;').startswith(_NUMBER_STARTS)


def _rows(lines: Lines) -> Iterator[list[str]]:
    """The fields of each line, up to the next keyword."""
    for line in lines:
        if not holds_numbers(line):
            lines.put_back(line)
            return
        yield lines.fields(line)


def read_points(lines: Lines, dimensions: int | None, size: int | None) -> tuple[Integers, Floats]:
    """Each city's number and its coordinates; the first line tells how many, if need be."""
    line_of: dict[int, int] = {}
    points: list[list[float]] = []
    for fields in _rows(lines):
        dimensions = dimensions or (3 if len(fields) == 4 else 2)
        if len(fields) != 1 + dimensions:
            raise lines.error(
                f"expected a city's number and {dimensions} coordinates, "
                f"found {quoted(' '.join(fields))}"
            )
        label = lines.whole(fields[0])
        if label < 0:
            raise lines.error(f"a city's number cannot be negative, as {label} is")
        if label in line_of:
            raise lines.error(f"city {label} is already on line {line_of[label]}")
        if len(points) == (size or MAX_CITIES):
            raise lines.error(
                f"more cities than DIMENSION ({size})" if size else f"over {MAX_CITIES:,} cities"
            )
        point = [lines.real(field) for field in fields[1:]]
        if max(map(abs, point)) > MAX_COORDINATE:
            raise lines.error(f"a coordinate is beyond the limit of {MAX_COORDINATE:g}")
        line_of[label] = lines.number
        points.append(point)
    if size and len(points) < size:
        raise lines.error(f"the cities end after {len(points)}, but DIMENSION is {size}")
    return np.array(list(line_of), np.int64), np.array(points)


def _weights_of(lines: Lines, fields: list[str]) -> list[int]:
    try:
        return list(map(int, fields))
    except ValueError:
        return list(map(lines.whole, fields))


def read_weights(lines: Lines, layout: str, size: int) -> Integers:
    """A matrix in any layout, with any line breaks. The diagonal becomes 0."""
    spans = [LAYOUTS[layout](row, size) for row in range(size)]
    expected = sum(map(len, spans))
    needs = f"{layout} with DIMENSION {size} has {expected:,}"
    values = np.empty(expected, np.int64)
    count = 0
    for fields in _rows(lines):
        if count + len(fields) > expected:
            raise lines.error(f"too many weights: {needs}")
        weights = _weights_of(lines, fields)
        if max(map(abs, weights), default=0) > MAX_WEIGHT:
            raise lines.error(f"a weight is beyond the limit of {MAX_WEIGHT:g}")
        values[count : count + len(fields)] = weights
        count += len(fields)
    if count < expected:
        raise lines.error(f"the weights end after {count:,}, but {needs}")

    if layout == "FULL_MATRIX":
        matrix = values.reshape(size, size)
    else:
        matrix = np.zeros((size, size), np.int64)
        rows = np.split(values, np.cumsum([len(span) for span in spans[:-1]]))
        for row, (span, given) in enumerate(zip(spans, rows, strict=True)):
            matrix[row, span.start : span.stop] = matrix[span.start : span.stop, row] = given
    np.fill_diagonal(matrix, 0)
    return narrowed(matrix)


def read_numbers(lines: Lines) -> Iterator[int]:
    """Whole numbers up to a -1 or the next keyword."""
    for fields in _rows(lines):
        for field in fields:
            if (number := lines.whole(field)) == -1:
                return
            yield number
