/* Libraries that the VM opens at their first use, and in private.

   Launchers open libjvm with RTLD_GLOBAL. Whatever it was linked with would so come before a JNI
   library's own functions of the same names, and would cost every start. Each function that the VM
   calls in these libraries is therefore defined with FORWARD, and passes the call on. Without its
   library it fails as it would without memory. */
#pragma once

/* NULL when the library is missing. It is asked for again next time, since the process may only
   have run out of descriptors. */
void *late_library_find(void *_Atomic *cache, const char *library_name, const char *name);

#define FORWARD(library, failure, Result, name, parameters, arguments)          \
    Result name parameters {                                                    \
        static void *_Atomic cache;                                             \
        __typeof__(name) *function = late_library_find(&cache, library, #name); \
        return function ? function arguments : (Result)(failure);               \
    }
