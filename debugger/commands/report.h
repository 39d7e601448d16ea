/* The result of every command that resumes the program. */
#pragma once

#include "debugger/commands/shell.h"
#include "debugger/control/stop.h"

typedef struct StopDetail {
    bool by_instruction; /* the user is stepping through bytecode */
    bool left_frame;     /* even a frame of the same method and depth is another one */
    bool has_jumped;     /* to another time, so the user does not know what led here */
} StopDetail;

/* Call this before the program runs. */
void report_prepare(Shell *shell);
void report_stop(Shell *shell, const Stop *stop, StopDetail detail, cJSON *result);
/* After attaching, or opening a dump. */
void report_arrival(Shell *shell, cJSON *result);

void describe_context(cJSON *into, Shell *shell);
/* With `only`, just that one. A display that makes no sense in this frame has no value. */
void list_displays(cJSON *list, Shell *shell, const Display *only, bool with_idle);
