"""A graph's text: its header line by line, then its rows in chunks of many lines."""

import json
from collections.abc import Iterator

from acotui.problems.graphs.limits import check_text_size
from acotui.problems.lines import Chunk, Lines
from acotui.problems.streams import Stream

CITIES_NOT_GRAPH = (
    "holds cities for a tour, not a graph; "
    "shortest paths need an edge list, a DIMACS or a Matrix Market file"
)
HEADER_LINES = 10_000
_MOST_LINES_IN_A_CELL = 100
# Small enough that parsing stays in the processor's cache.
_CHUNK_CHARACTERS = 2**19


def _end_of_rows(text: str) -> int:
    """Before a row whose quoted cell goes on in the next chunk."""
    end, is_open = len(text), '"' in text and text.count('"') % 2
    for _ in range(_MOST_LINES_IN_A_CELL * is_open):
        start = text.rfind("\n", 0, max(end - 1, 0)) + 1
        if text.count('"', start, end) % 2:
            return start
        end = start
    return len(text)


class GraphText(Lines):
    def __init__(self, stream: Stream) -> None:
        super().__init__(stream, json.detect_encoding(stream.bytes.peek(4)[:4]))
        self._chunk_characters, self.rows_read = _CHUNK_CHARACTERS, 0

    def _check_size(self) -> None:
        check_text_size(self._size, self._count, self.rows_read)

    def chunks(self, first: int) -> Iterator[Chunk]:
        """From that line, which is among those read last, to the end."""
        skipped = max(first - self._chunk.first, 0)
        parts = self._chunk.text.split("\n", skipped)
        first, text = self._chunk.first + skipped, "".join(parts[skipped:])
        while following := self._read_chunk():
            end = _end_of_rows(text)
            yield Chunk(first, text[:end])
            first, text = following.first - text.count("\n", end), text[end:] + following.text
        yield Chunk(first, text)

    @property
    def last_line(self) -> int:
        """Of those read so far."""
        return self._count + (not self._chunk.text.endswith("\n"))

    def count(self, word: str) -> int:
        """A size in a header."""
        if (value := self.whole(word)) < 0:
            raise self.error(f"a size cannot be {value}")
        return value
