"""The memory test of `kernels/check/pattern.cl`."""

import numpy as np

from acotui.devices.device import Device, Program, read
from acotui.errors import WrongAnswerError

KERNEL_FILE = "check/pattern.cl"
_FACTOR = 0x9E3779B1
DEFINES = {"PATTERN_FACTOR": f"{_FACTOR}u"}

_WORD = np.dtype(np.uint32)
_TEAM_WORDS, _SAMPLE_WORDS, _LAUNCH_WORDS = 2**14, 2**18, 2**25
_SHARE_OF_FREE = 8
_MOST_BYTES = {"discrete GPU": 2**32}
_MOST_SHARED_BYTES = 2**28


class PatternTest:
    def __init__(self, device: Device, program: Program) -> None:
        info = device.info
        wanted = min(
            info.memory_bytes // _SHARE_OF_FREE, _MOST_BYTES.get(info.kind, _MOST_SHARED_BYTES)
        )
        each = min(_LAUNCH_WORDS, wanted // 4, info.max_allocation_bytes // 4)
        each = max(each // _SAMPLE_WORDS, 1) * _SAMPLE_WORDS
        # The host reads the small first one too, in case the device's own comparison is at fault.
        sizes = [_SAMPLE_WORDS] + [each] * (wanted // 4 // each)
        self._device, self.bytes = device, 4 * sum(sizes)
        self._buffers = [device.allocate((size,), _WORD) for size in sizes]
        self._right = [device.allocate((size // _TEAM_WORDS,), _WORD) for size in sizes]
        pairs = list(zip(self._buffers, self._right, strict=True))
        self._passes = [
            [program.kernel(name, pair) for pair in pairs]
            for name in ("write_pattern", "check_pattern")
        ]

    def run(self) -> None:
        for flip in (np.uint32(0), np.uint32(2**32 - 1)):
            # All is written before any is read, so that no cache can answer for the memory.
            for kernels in self._passes:
                first = 0
                for kernel, buffer in zip(kernels, self._buffers, strict=True):
                    kernel(
                        buffer.shape[0] // _TEAM_WORDS,
                        (np.uint32(first), flip, np.int32(_TEAM_WORDS)),
                        False,
                    )
                    first += buffer.shape[0]
            counts = np.concatenate([read(self._device, right) for right in self._right])
            wrong = int(np.abs(_TEAM_WORDS - counts.astype(np.int64)).sum())
            expected = np.arange(_SAMPLE_WORDS, dtype=_WORD) * np.uint32(_FACTOR) ^ flip
            wrong = wrong or int((read(self._device, self._buffers[0]) != expected).sum())
            if wrong:
                raise WrongAnswerError(f"{wrong:,} of {self.bytes // 4:,} words read back wrong")
