/* An OpenCL driver that misbehaves as it loads, in the way that its build flag names. */

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#if defined(EMPTY)
/* A whole platform, as far as the loader can tell, that has no device. */

#include <string.h>

enum { DEVICE_NOT_FOUND = -1, PLATFORM_EXTENSIONS = 0x0904 };

int clGetPlatformInfo(void *platform, unsigned name, size_t room, char *text, size_t *size) {
    const char *answer = name == PLATFORM_EXTENSIONS ? "cl_khr_icd" : "OpenCL 1.2 empty";
    if (text) snprintf(text, room, "%s", answer);
    if (size) *size = strlen(answer) + 1;
    return 0;
}

static int no_devices(void *platform, long kind, unsigned room, void *devices, unsigned *count) {
    return DEVICE_NOT_FOUND;
}

static void *functions[256] = {NULL, clGetPlatformInfo, no_devices};
static void **platform = functions;

static int platforms(unsigned room, void **found, unsigned *count) {
    if (found) *found = &platform;
    if (count) *count = 1;
    return 0;
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clGetPlatformInfo")) return functions[1];
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : platforms;
}
#endif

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
