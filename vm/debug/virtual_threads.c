/* What the debugger does as a virtual thread passes; see continuations/hooks.h. */
#include "vm/continuations/hooks.h"
#include "vm/threads/hooks.h"

void debug_on_virtual_mount(UNUSED Thread *thread) {
}

void debug_on_virtual_start(UNUSED Thread *thread) {
}

void debug_on_virtual_unmount(UNUSED Thread *thread) {
}

void debug_on_virtual_end(Thread *thread) {
    debug_on_thread_discarded(thread, thread);
}
