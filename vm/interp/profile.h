/* What the interpreter has seen, for the compiler. Counts are racy and only hints. Safe on any
   thread that is inside; nothing here collects. */
#pragma once

#include "vm/link/resolve.h"

/* Each class costs compiled code a test, and a third would be no faster than the table. */
enum { PROFILED_CLASSES = 2 };

typedef struct SiteProfile {
    uint32_t taken; /* branches and goto */
    uint32_t not_taken;
    /* Receivers of virtual and interface calls; and, uncounted and only the first, operands of
       checkcast and instanceof. */
    Class *classes[PROFILED_CLASSES];
    uint32_t counts[PROFILED_CLASSES];
    uint32_t others; /* not 0 once another class has been seen */
    bool null_seen;  /* checkcast and instanceof */
} SiteProfile;

SiteProfile profile_at(Body *body, unsigned bci);
/* An index of case_count is the default. */
uint32_t profile_switch_case(Body *body, unsigned bci, unsigned index);
uint32_t profile_invocations(const Body *body);

/* What an instruction has resolved to, with all its checks passed; NULL if it has not yet run.
   The class of a static member or of `new` may still be initialising. */
Field *profile_field(Body *body, unsigned bci);
/* For invokespecial, the method to run. NULL for a linked call. */
Method *profile_method(Body *body, unsigned bci);
const LinkedCall *profile_linked_call(Body *body, unsigned bci);
