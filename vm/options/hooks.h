/* What vm/options needs from the layers above it, which define these functions. */
#pragma once

/* ---- vm/outside ---- */

/* The VM has written this to that file descriptor. */
void record_notice(int descriptor, const char *text);

/* ---- vm/jit ---- */

/* For -XX:DisablePasses, whose names are separated by commas. Returns NULL, or what is wrong. */
const char *jit_disable_passes(const char *names);
