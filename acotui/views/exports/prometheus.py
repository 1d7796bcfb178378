"""A check in Prometheus's text format. What is unknown is left out."""

from collections import Counter
from collections.abc import Iterator
from time import time

from acotui.experiments.check.checkup import Checkup, DeviceCheck
from acotui.printable import printable

Sample = tuple[dict[str, str], float | None]


def _labels(labels: dict[str, str]) -> str:
    escaped = (
        printable(value).replace("\\", "\\\\").replace('"', '\\"') for value in labels.values()
    )
    pairs = ",".join(f'{name}="{value}"' for name, value in zip(labels, escaped, strict=True))
    return f"{{{pairs}}}" if pairs else ""


def _giga(check: DeviceCheck, name: str) -> float | None:
    return 1e9 * check.rates[name] if name in check.rates else None


def _of_device(check: DeviceCheck) -> dict[tuple[str, str], float | None]:
    vitals = check.vitals
    return {
        ("ok", "Whether it did all its tests and failed none."): check.status
        in ("pass", "warning"),
        ("memory_bytes_per_second", "Measured bandwidth."): _giga(check, "bandwidth"),
        ("flops", "Measured FP32 operations a second."): _giga(check, "compute"),
        ("link_bytes_per_second", "Measured copies from the host."): _giga(check, "link"),
        ("corrected_errors", "ECC errors since the driver loaded."): vitals.corrected_errors,
        ("uncorrected_errors", "ECC errors since the driver loaded."): vitals.uncorrected_errors,
        ("link_lanes", "PCIe lanes in use."): vitals.link_lanes,
        ("other_users", "Other processes that compute on it."): check.room.other_users,
        ("burn_fall_ratio", "The fall in speed during the burn."): check.burn.fall
        if check.burn
        else None,
    }


def _gauge(name: str, purpose: str, samples: list[Sample]) -> Iterator[str]:
    if known := [(labels, value) for labels, value in samples if value is not None]:
        yield from (f"# HELP acotui_{name} {purpose}", f"# TYPE acotui_{name} gauge")
        yield from (f"acotui_{name}{_labels(labels)} {float(value)!r}" for labels, value in known)


def prometheus_text(checkup: Checkup) -> str:
    problems = Counter((whose, each.kind, each.severity) for whose, each in checkup.every_problem)
    gauges: dict[tuple[str, str], list[Sample]] = {
        ("check_ok", "Whether the check passed."): [({}, checkup.ok)],
        ("check_duration_seconds", "How long it took."): [({}, checkup.seconds)],
        ("check_timestamp_seconds", "When it was written."): [({}, round(time()))],
        ("check_gpus", "GPUs that an API lists."): [({}, checkup.gpus)],
        ("check_problems", "Failures and warnings."): [
            (dict(zip(("of", "kind", "severity"), key, strict=True)), count)
            for key, count in problems.items()
        ],
    }
    for check in checkup.devices:
        labels = {"device": check.device.id, "name": check.device.name}
        for (name, purpose), value in _of_device(check).items():
            gauges.setdefault((f"device_{name}", purpose), []).append((labels, value))
    return "".join(f"{line}\n" for key, samples in gauges.items() for line in _gauge(*key, samples))
