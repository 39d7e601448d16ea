/* Chooses the runs of frames, in dependencies and the JDK, that a backtrace's text sums up in a
 * line. */
#pragma once

#include "debugger/commands/shell.h"
#include "debugger/mirror/outline.h"
#include "debugger/symbols/origin.h"

typedef struct FrameworkFolder {
    const StackOutline *stack;
    CodeOrigin *origins; /* by site; NULL if nothing is to be folded */
    uint32_t selected;
    cJSON *result; /* gets the key "framework_folds" with the first */
} FrameworkFolder;

/* A stack that has none of the program's own frames is not folded. */
FrameworkFolder framework_folder(Session *session, const StackOutline *stack, cJSON *result,
                                 bool is_wanted);
/* Adds the folds that lie within the frames from `start` up to `end`. */
void framework_fold(const FrameworkFolder *folder, uint32_t start, uint32_t end);
