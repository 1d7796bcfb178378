"""What the title of a column says that it holds."""

import re
from collections.abc import Sequence

# The columns that an answer adds to the user's own.
STOP, CITY_NUMBER, TO_NEXT = "stop_number", "city_number", "distance_to_next"

_WORDS = {
    "latitude": "lat latitude lattitude latitud latitudine breite breitengrad",
    "longitude": "lon lng long longitude longtitude longitud longitudine länge längengrad",
    "x": "x xcoord coordx xpos posx easting",
    "y": "y ycoord coordy ypos posy northing",
    "z": "z zcoord coordz zpos posz",
    # The earlier word wins where a table has both.
    "id": "citynumber id index idx no nr node nodeid cityid",
    "name": "name cityname label city town place location site stop station address",
}
_ROLES = {role: words.split() for role, words in _WORDS.items()}
_IN_LONGER_TITLES = ("latitude", "longitude", "x", "y", "z", "name")
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])|\d+")


def words_of(title: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(title[:100])]


def columns_of(role: str, titles: Sequence[str]) -> list[int]:
    """Those whose whole title is one of the role's words, or else those that contain one."""
    known = _ROLES[role]
    words = list(map(words_of, titles))
    joined = ["".join(each) for each in words]
    whole = [at for at, title in enumerate(joined) if title in known]
    if whole or role not in _IN_LONGER_TITLES:
        return sorted(whole, key=lambda at: known.index(joined[at]))
    return [at for at, each in enumerate(words) if not set(each).isdisjoint(known)]


def names_coordinates(titles: Sequence[str]) -> bool:
    pairs = ("latitude", "longitude"), ("x", "y")
    found = ([columns_of(role, titles) for role in pair] for pair in pairs)
    return any(first and second and first != second for first, second in found)
