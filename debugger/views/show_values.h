/* The renderers of the commands about how values are shown. */
#pragma once

#include "debugger/views/text.h"

/* A line "NAME = TEXT" for a VALUE, or several lines if it is too wide for the terminal. */
void say_named_value(Text *out, const char *lead, const char *name, const cJSON *value);

Renderer show_formats, show_children;
