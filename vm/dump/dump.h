/* Post-mortem dumps. This layer defines the dump_* functions that the layers below declare in their
   hooks.h. Each runs on the thread concerned, with its frames intact, and may stop the world. None
   runs Java code or allocates in the heap. */
#pragma once

#include "include/target.h"
#include "vm/core/types.h"
#include "vm/debug/hooks.h"
#include "vm/jni/hooks.h"

/* Reads the options. False, with the reason printed, ends the VM. */
bool dump_initialize(void);
