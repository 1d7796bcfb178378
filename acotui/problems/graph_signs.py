"""Tells a graph that is given where cities are wanted, so that the refusal can say so."""

import re
from pathlib import Path

from acotui.problems.lines import Lines
from acotui.problems.streams import UNPACKERS

GRAPH_NOT_CITIES = "is a graph, which only sssp and apsp take; a tour needs cities"
_HEADER_LINES, _LONGEST_HEADER = 200, 200
_HEADER = re.compile(r"\s*(%%MatrixMarket\s|p\s+sp\s+\d+\s+\d+\s*$)", re.IGNORECASE)
# At most a weight follows. With more columns, it could be a matrix with a corner, or cities.
_TITLES = re.compile(
    r"\W*(source|src|from)(_?node)?(_?id)?[\s,;|\"]+(target|dst|to)(_?node)?(_?id)?(\W+\w+)?\W*$",
    re.IGNORECASE,
)


def is_graph_file(lines: Lines, path: Path | None) -> bool:
    endings = [each.lower() for each in path.suffixes] if path else []
    if [each for each in endings if each not in UNPACKERS][-1:] in ([".el"], [".wel"]):
        return True
    texts = [each[:_LONGEST_HEADER] for each in lines.ahead(_HEADER_LINES).texts]
    return any(_HEADER.match(each) or _TITLES.match(each) for each in texts)
