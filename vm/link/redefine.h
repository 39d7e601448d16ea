/* Hot swap, for the debugger and for agents. Methods keep their identity and get new bodies; frames
   go on in the old ones. Methods may also come and go; see swap_methods.h. */
#pragma once

#include "vm/core/class.h"

typedef enum RedefineResult {
    REDEFINE_DONE,
    REDEFINE_UNMODIFIABLE,
    REDEFINE_BAD_FORMAT,
    REDEFINE_BAD_VERSION,
    REDEFINE_FAILS_VERIFICATION,
    REDEFINE_WRONG_NAME,
    REDEFINE_HIERARCHY_CHANGED,
    REDEFINE_FIELDS_CHANGED,
    REDEFINE_METHOD_ADDED,
    REDEFINE_LAMBDAS_RENUMBERED,
    REDEFINE_CLASS_MODIFIERS_CHANGED,
    REDEFINE_METHOD_MODIFIERS_CHANGED,
    REDEFINE_CLASS_ATTRIBUTE_CHANGED,
} RedefineResult;

typedef struct Redefinition {
    Class *class;
    Bytes file;               /* copied */
    bool is_retransformation; /* an agent has rewritten the code, and no compiler has run */
} Redefinition;

/* All or nothing. Verification may load classes, so the thread must be able to run Java. Leaves no
   exception pending. On failure `reason` says what was wrong. */
RedefineResult redefine_classes(Thread *thread, const Redefinition *redefinitions, size_t count,
                                Buffer *reason);
