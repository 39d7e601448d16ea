/* The renderers of a leak hunt. */
#pragma once

#include "debugger/views/text.h"

/* ".field", "[3]" or "", for the `via` of a link. */
const char *link_text(const Text *out, const char *via);

Renderer show_leak, show_holders, show_retained, show_paths;
