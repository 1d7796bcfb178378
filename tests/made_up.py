"""Ceilings with round numbers, for tests of what follows from them."""

from acotui.devices.ceilings import Ceilings, Level, Measurement, Probes


def rate(value):
    return Measurement(value, value / 100, "G/s")


# GB/s by the power of two of the working set: 32 KiB of near cache, and 4 MiB of last cache.
_STREAMS = {14: 2000, 15: 2000, 16: 600, 21: 500, 22: 450, 23: 150, 24: 110, 28: 100}
CEILINGS = Ceilings(
    gb_per_s=100,
    gflops=1000,
    launch_us=5,
    probes=Probes(
        fp32=rate(1000), fp64=rate(20), square_root=rate(50), mixed=rate(800), scatter=rate(10)
    ),
    levels=tuple(Level(2**power, rate(gb), rate(gb / 100)) for power, gb in _STREAMS.items()),
)
