"""A run in the JSON trace format that Perfetto opens."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from acotui.profiling.profile import Span
from acotui.runs.result import result_of
from acotui.runs.state import RunState
from acotui.views.facts import heading
from acotui.views.times import timeline_ms


def _counters(state: RunState) -> dict[str, float | None]:
    sensed = state.conditions
    return {
        "best length": state.spec.cities.in_input_units(state.best.length) if state.best else None,
        "steps": state.clock.steps,
        "load": sensed.load,
        "power, W": sensed.power_w,
        "temperature, °C": sensed.temperature_c,
        "clock, MHz": sensed.clock_mhz,
    }


def _events(states: Sequence[RunState]) -> Iterator[dict[str, Any]]:
    """Times are in microseconds. A sampled timeline ends at the first report that has it."""
    shown: tuple[Span, ...] = ()
    free_from = 0.0
    for state in states:
        now, profile = 1e6 * state.clock.seconds, state.profile
        for name, value in _counters(state).items():
            if value is not None:
                yield {"ph": "C", "name": name, "ts": now, "args": {"value": value}}
        if profile and profile.timeline != shown:
            shown, length = profile.timeline, 1e3 * timeline_ms(profile)
            start = max(now - length, free_from)
            free_from = start + length
            for span in shown:
                at = start + 1e3 * span.start_ms
                yield {"ph": "X", "name": span.name, "ts": at, "dur": 1e3 * span.ms}


def perfetto(states: Sequence[RunState]) -> str:
    result = result_of(states[-1])
    names = {
        "process_name": f"{heading(result)}, {result.device.id} {result.device.name}",
        "thread_name": "sampled launches",
    }
    events = [{"ph": "M", "name": key, "args": {"name": name}} for key, name in names.items()]
    placed = [{"pid": 1, "tid": 1, **event} for event in (*events, *_events(states))]
    return msgspec.json.encode({"traceEvents": placed}).decode() + "\n"
