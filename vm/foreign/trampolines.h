/* C function pointers that are made at run time: libffi's closures, in memory of our own, since
   libffi's allocator would map pages that are writable and executable at once. */
#pragma once

#include <ffi.h>

typedef void TrampolineHandler(ffi_cif *interface, void *result, void **arguments, void *data);

/* The function, or NULL when the system gives no executable memory. */
void *trampoline_new(ffi_cif *interface, TrampolineHandler *handler, void *data);
/* Returns its `data`. */
void *trampoline_free(void *function);
