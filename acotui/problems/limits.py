"""The sizes that acotui takes."""

from acotui.errors import InputError

MIN_CITIES = 3
MAX_CITIES = 100_000
MAX_MATRIX_CITIES = 20_000
MAX_FILE_BYTES = 16 * 2**30
MAX_LINE_BYTES = 64 * 2**20
# These two keep the longest possible tour inside 63 bits.
MAX_COORDINATE = 1e11
MAX_WEIGHT = 10**13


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
