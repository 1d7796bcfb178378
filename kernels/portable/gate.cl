// Holds a queue until the host has put a timed launch behind it, so that the host's own delay does
// not count as the kernel's. It gives up after a while, since a profiler may be holding the host.

#include "portable.h"

KERNEL gate(volatile GLOBAL const u32 *opened, u32 ticket, int most_polls) {
    if (local_id() > 0) return;
    for (int poll = 0; poll < most_polls && (int)(*opened - ticket) < 0; poll++) continue;
}
