"""A table's own cells, kept so that the answer can be the same rows in a new order."""

from collections.abc import Sequence


class Sheet:
    """It stays in the process that read it: no worker or record gets a user's other columns."""

    def __init__(
        self,
        titles: Sequence[str] = (),
        columns: Sequence[Sequence[object]] = (),
        separator: str = ",",
        decimal_mark: str | None = None,
    ) -> None:
        self.titles, self.columns = titles, columns
        self.separator, self.decimal_mark = separator, decimal_mark or "."
