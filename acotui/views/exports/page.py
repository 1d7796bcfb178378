"""A run's report as one web page, which loads nothing and runs nothing."""

from collections.abc import Iterable
from html import escape

from acotui.printable import printable
from acotui.runs.result import result_of
from acotui.runs.state import RunState
from acotui.views.exports import drawings, tables
from acotui.views.exports.drawings import PAPER
from acotui.views.facts import facts, heading

_STYLE = f"""
body {{ font: 15px/1.45 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em;
  color: {PAPER.text}; background: {PAPER.background}; overflow-wrap: anywhere }}
section {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr));
  gap: 1.5em }}
figure {{ margin: 0 }} figcaption {{ font-weight: 600 }} svg {{ width: 100%; max-height: 520px }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums; align-self: start }}
th, td {{ padding: .2em .8em .2em 0; text-align: left; border-bottom: 1px solid {PAPER.surface} }}
th {{ color: {PAPER.muted}; font-weight: 400; white-space: nowrap }}
pre {{ background: {PAPER.surface}; padding: .8em; white-space: pre-wrap }}
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(printable(text))}</{name}>"


def _table(rows: Iterable[Iterable[str]]) -> str:
    return "<table>" + "".join(f"<tr>{''.join(row)}</tr>" for row in rows) + "</table>"


def html(state: RunState) -> str:
    result = result_of(state)
    about = _table((_tag("th", name), _tag("td", text)) for name, text in facts(result).items())
    kernels = _table(
        [_tag("td" if index else "th", cell) for cell in row]
        for index, row in enumerate(tables.kernel_rows(result))
    )
    figures = (
        f"<figure>{_tag('figcaption', title)}{svg}</figure>"
        for title, svg in drawings.plots(state).items()
    )
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        _tag("title", heading(result)),
        f"<style>{_STYLE}</style>",
        _tag("h1", heading(result)),
        f"<section>{about}{drawings.tour(state) if state.best else ''}</section>",
        _tag("h2", "Kernels") + kernels,
        *(_tag("p", verdict) for verdict in tables.verdicts(result)),
        f"<section>{''.join(figures)}</section>",
    ]
    if result.command:
        parts += _tag("h2", "To repeat it"), _tag("pre", result.command)
    return "\n".join(parts) + "\n</html>\n"
