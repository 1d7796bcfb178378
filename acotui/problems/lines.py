"""A text file, plain or gzipped, read line by line with errors that name the line."""

import gzip
import hashlib
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from acotui.errors import InputError
from acotui.problems.limits import MAX_FILE_BYTES, MAX_LINE_BYTES

_SEPARATORS = str.maketrans(',;|"', "    ")
_ANY_SEPARATOR = re.compile(r'[,;|"]')
_COMMA_INSIDE_NUMBER = re.compile(r"\d,\d")
_TWO_FIELDS = re.compile(r"[\d.][\s;|]+[-+.\d]")
_TOO_LARGE = f"the limit is {MAX_FILE_BYTES // 2**30} GiB after decompression"


class Lines:
    """Yields the lines that hold something, stripped, and knows which one it is on."""

    def __init__(self, stream: IO[str], path: Path, blanks: str) -> None:
        self._blanks = blanks
        self.path = path
        self.number = 0
        self._stream = stream
        self._size = 0
        self._held: str | None = None
        self._words = hashlib.sha256()
        self._joiner = ""

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        if self._held is not None:
            held, self._held = self._held, None
            return held
        while raw := self._stream.readline(MAX_LINE_BYTES):
            self.number += 1
            self._size += len(raw)
            if self._size > MAX_FILE_BYTES:
                raise self.error(f"the file is too large: {_TOO_LARGE}")
            if "\0" in raw:
                raise self.error("this is not UTF-8 or ASCII text, nor named .gz")
            if len(raw) == MAX_LINE_BYTES:
                raise self.error(f"the line is longer than {MAX_LINE_BYTES // 2**20} MiB")
            for blank in self._blanks:
                raw = raw.replace(blank, " ")
            if line := " ".join(raw.split()):
                self._words.update((self._joiner + line).encode())
                self._joiner = " "
                if line.strip(',;" ') and not line.startswith(("#", "%")):
                    return line
        raise StopIteration

    def put_back(self, line: str) -> None:
        self._held = line

    def fingerprint(self) -> str:
        """SHA-256 of all the file's words joined by single spaces. Reads to the end."""
        for _ in self:
            pass
        return self._words.hexdigest()

    def error(self, message: str, number: int | None = None) -> InputError:
        return InputError(f"{self.path}, line {number or max(self.number, 1)}: {message}")

    def fields(self, line: str) -> list[str]:
        """Splits at spaces, commas or semicolons, unless a comma may be part of a number."""
        if not _ANY_SEPARATOR.search(line):
            return line.split()
        if _COMMA_INSIDE_NUMBER.search(line) and _TWO_FIELDS.search(line):
            raise self.error(
                f"a comma in {quoted(line)} could be a decimal mark or a thousands mark; "
                "write numbers like 1234.5"
            )
        return line.translate(_SEPARATORS).split()

    def real(self, word: str) -> float:
        try:
            value = float(word)
        except ValueError:
            raise self.error(f"{quoted(word)} is not a number") from None
        if not math.isfinite(value):
            raise self.error(f"{quoted(word)} is not a finite number")
        return value

    def whole(self, word: str) -> int:
        value = self.real(word)
        if not value.is_integer():
            raise self.error(f"{quoted(word)} is not a whole number")
        if abs(value) > 2**53:
            raise self.error(f"{quoted(word)} is too large")
        return int(value)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


@contextmanager
def open_lines(path: Path, blanks: str = "") -> Iterator[Lines]:
    """The characters in `blanks` are read as spaces."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is too large: {_TOO_LARGE}")
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as stream:
            yield Lines(stream, path, blanks)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None
