/* `info overflow`: the recursion on a stopped thread's stack, live or in a dump. */
#pragma once

#include "debugger/mirror/frame.h"
#include "protocol/json/json.h"

/* Adds the report's keys, among them `text`: its lines, safe for a terminal. */
void overflow_describe(cJSON *into, Debuggee *debuggee, ObjectHandle thread);
