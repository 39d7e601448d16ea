/* The upcalls by which the library links method handles, dynamic constants and call sites.
   Each does nothing when an exception is pending. */
#pragma once

#include "vm/core/pool.h"

typedef struct Linkage {
    Handle caller; /* a Class */
    Handle name;
    Handle type; /* a MethodType or a Class */
    /* Dynamic constants and call sites only. */
    unsigned index;
    Handle bootstrap;
    Handle arguments; /* an Object[] */
} Linkage;

Object *linkage_method_type(Thread *thread, Handle result, Handle parameters);
Object *linkage_method_handle(Thread *thread, const Linkage *linkage, ReferenceKind kind,
                              Handle owner);
Object *linkage_dynamic_constant(Thread *thread, const Linkage *linkage);
/* These return the adapter's MemberName, and may put an appendix in the one-element box. */
Object *linkage_call_site(Thread *thread, const Linkage *linkage, Handle appendix_box);
Object *linkage_polymorphic_call(Thread *thread, const Linkage *linkage, Handle owner,
                                 Handle appendix_box);
