"""The sizes that acotui takes."""

from acotui.errors import InputError

MIN_CITIES = 3
MAX_CITIES = 100_000
MAX_MATRIX_CITIES = 20_000
MAX_FILE_BYTES = 16 * 2**30
MAX_LINE_BYTES = 64 * 2**20
# Text may be so long, and longer by so much for each distance of a matrix that it has given.
MAX_TEXT_BYTES, _BYTES_PER_DISTANCE = 128 * 2**20, 48
MAX_TEXT_LINES, _LINES_PER_DISTANCE = 2_500_000, 2
MAX_ROW_CHARACTERS = 2**20
MAX_TABLE_CELLS = 6_000_000
TOO_LARGE = f"the file is too large: the limit is {MAX_FILE_BYTES // 2**30} GiB after decompression"
# These two keep the longest possible tour inside 63 bits.
MAX_COORDINATE = 1e11
MAX_WEIGHT = 10**13


def check_text_size(size: int, lines: int, distances: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(TOO_LARGE)
    if (
        size > MAX_TEXT_BYTES + _BYTES_PER_DISTANCE * distances
        or lines > MAX_TEXT_LINES + _LINES_PER_DISTANCE * distances
    ):
        raise InputError(
            f"the file is too large: the limit is {MAX_TEXT_BYTES // 2**20} MiB and "
            f"{MAX_TEXT_LINES:,} lines, apart from a matrix"
        )


def check_city_count(count: int, *, as_matrix: bool = False) -> None:
    if count < MIN_CITIES:
        raise InputError(f"a tour needs at least {MIN_CITIES} cities, not {count}")
    if as_matrix and count > MAX_MATRIX_CITIES:
        raise InputError(
            f"{count:,} cities are too many: up to {MAX_MATRIX_CITIES:,} fit "
            "where a matrix of every pair is needed"
        )
    if count > MAX_CITIES:
        raise InputError(f"{count:,} cities are too many: the limit is {MAX_CITIES:,}")
