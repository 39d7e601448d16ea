#include "vm/host/native_trace.h"

#include <backtrace.h>
#include <dlfcn.h>
#include <stdio.h>

#include "protocol/support/base.h"

typedef struct Naming {
    int output;
    const char *library;
    uintptr_t offset; /* in the library */
    bool named;
} Naming;

/* A library without debug information is named from its symbols instead. */
static void ignore_failure(UNUSED void *naming, UNUSED const char *message, UNUSED int error) {
}

/* Called for each function that is inlined at an address, innermost first. */
static int print_line(void *context, UNUSED uintptr_t address, const char *file, int line,
                      const char *function) {
    Naming *naming = context;
    if (function && file) {
        dprintf(naming->output, "  %s (%s:%d) in %s+%#lx\n", function, basename(file), line,
                naming->library, naming->offset);
        naming->named = true;
    }
    return 0;
}

static void print_symbol(void *context, UNUSED uintptr_t address, const char *function,
                         UNUSED uintptr_t start, UNUSED uintptr_t size) {
    Naming *naming = context;
    if (function) {
        dprintf(naming->output, "  %s in %s+%#lx\n", function, naming->library, naming->offset);
        naming->named = true;
    }
}

static void print_frame(struct backtrace_state *state, int output, uintptr_t address) {
    Dl_info library;
    if (!dladdr((void *)address, &library)) {
        dprintf(output, "  %#lx, in compiled Java code or in no code\n", address);
        return;
    }
    Naming naming = {output, basename(library.dli_fname), address - (uintptr_t)library.dli_fbase};
    backtrace_pcinfo(state, address, print_line, ignore_failure, &naming);
    if (!naming.named) {
        backtrace_syminfo(state, address, print_symbol, ignore_failure, &naming);
    }
    if (!naming.named) {
        dprintf(output, "  %s+%#lx\n", naming.library, naming.offset);
    }
}

void native_trace_print(int output, void *const *addresses, int count) {
    static struct backtrace_state *state;
    state = state ? state : backtrace_create_state(NULL, false, ignore_failure, NULL);
    for (int i = 0; state && i < count; i++) {
        /* A return address may already belong to the next line, or the next function. */
        print_frame(state, output, (uintptr_t)addresses[i] - (i > 0));
    }
}
