"""How fast data of several sizes reaches a device, by copies and through shared memory."""

from collections.abc import Iterator, Sequence

from acotui.devices.device import Device
from acotui.devices.host import driver_threads_spread
from acotui.workloads.ceilings.host_link import transfer_samplers
from acotui.workloads.ceilings.memory import WORD
from acotui.workloads.ceilings.probe import Bench
from acotui.workloads.ceilings.survey import build_probes

# The first of them touch the pages, build the kernel and wake the link.
_WARM_UPS, _REPEATS = 3, 12


def transfer_rates(
    device: Device, byte_counts: Sequence[int]
) -> Iterator[tuple[int, dict[str, list[float]]]]:
    """For each size, the GB/s of every repeat by each way. The ways take turns."""
    program = build_probes(device)
    with driver_threads_spread(device.info):
        for byte_count in byte_counts:
            shape = (byte_count // WORD.itemsize,)
            samplers = transfer_samplers(
                Bench(device, program, launch_seconds=0),
                device.allocate(shape, WORD),
                device.allocate(shape, WORD, on_host=True),
            )
            rounds = [
                {way: sampler.take() for way, sampler in samplers.items()}
                for _ in range(_WARM_UPS + _REPEATS)
            ]
            yield byte_count, {way: [each[way] for each in rounds[_WARM_UPS:]] for way in samplers}
