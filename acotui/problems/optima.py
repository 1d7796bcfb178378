"""Published optima of TSPLIB (Gerhard Reinelt, Heidelberg), known by a file's content.

A name proves nothing: linhp318 calls itself lin318, and is another problem.
"""

import csv
from importlib.resources import files


def known_optimum(fingerprint: str) -> int | None:
    table = files("acotui.problems").joinpath("optima.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(table.splitlines()):
        if row["sha256_of_words"] == fingerprint:
            return int(row["optimum"])
    return None
