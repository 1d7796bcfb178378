"""The workloads, by the names that users type."""

from acotui.errors import InputError
from acotui.workloads.aco.options import ACO
from acotui.workloads.genetic.options import GENETIC
from acotui.workloads.paths.options import APSP, SSSP
from acotui.workloads.two_opt.options import TWO_OPT
from acotui.workloads.workload import Workload

WORKLOADS = {workload.name: workload for workload in [ACO, GENETIC, TWO_OPT, SSSP, APSP]}


def workload_named(name: str) -> Workload:
    if not isinstance(name, str) or name not in WORKLOADS:
        raise InputError(
            f"there is no workload {str(name)[:40]!r}; choose from {', '.join(WORKLOADS)}"
        )
    return WORKLOADS[name]
