"""The probes of `kernels/ceilings/arithmetic.cl`."""

from acotui.devices.device import Defines
from acotui.devices.teams import TeamShape
from acotui.workloads.ceilings.probe import Bench, Probe, Sampler

# Twelve chains fill two pipelines of latency five, and still fit in AVX2's sixteen registers.
CHAINS = 12
_SCALAR_CHAINS = 6


def _steps(team: TeamShape) -> int:
    """Of a round. On a GPU the loop's own instructions take the chains' place, so it needs more."""
    return 8 if team.size == 1 else 32


def defines(team: TeamShape) -> Defines:
    return {"CHAINS": CHAINS, "STEPS": _steps(team)}


def counting_probe(bench: Bench, name: str, values: int, tolerance: float = 0) -> Probe:
    """Each team steps so many values."""
    kernel = bench.kernel(name, bench.unused)
    probe = Probe(
        bench, name, kernel, bench.even_teams, 1, values * _steps(bench.device.team), tolerance
    )
    return probe.lasting(bench.launch_seconds)


def samplers(bench: Bench, thorough: bool) -> dict[str, Sampler]:
    device = bench.device
    values = CHAINS * device.team.width

    def rate(name: str, stepped: int, operations: float, unit: str, **more: float) -> Sampler:
        probe = counting_probe(bench, name, stepped, **more)
        return probe.rate(operations * probe.sum_of_round, unit)

    found = {
        "fp32": rate("fp32", values, 2, "GFLOP/s"),
        "mixed": rate("mixed", values, 4 / 3, "Gop/s"),
        "square_root": rate("square_root", values, 1, "G/s", tolerance=0.1),
    }
    if device.info.has_doubles:
        found["fp64"] = rate("fp64", values // 2, 2, "GFLOP/s")
    if device.team.size == 1:
        found["scalar"] = rate("scalar", _SCALAR_CHAINS, 2, "Gop/s")
    if thorough:
        found["integer"] = rate("integer", values, 2, "Gop/s")
    return found
