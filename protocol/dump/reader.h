/* A dump file as a target for the JDWP server. */
#pragma once

#include "include/target.h"

/* A cut or damaged file opens as far as it is sound, and its TargetInfo has a note that says so.
   NULL, with a sentence appended to `error`, if nothing of it can be used. */
Target *dump_open(const char *path, Buffer *error);
void dump_close(Target *target);
