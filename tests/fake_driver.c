/* An OpenCL driver that misbehaves as it loads, in the way that its build flag names. */

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((constructor)) static void misbehave(void) {
#if defined(CRASH)
    raise(SIGSEGV);
#elif defined(HANG)
    for (;;) pause();
#elif defined(CHATTER)
    for (int line = 0; line < 100000; line++) {
        puts("a driver's thoughts");
        fputs("and its worries\n", stderr);
    }
    fflush(stdout);
#endif
}
