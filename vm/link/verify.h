/* Bytecode verification (JVMS 4.10). */
#pragma once

#include "vm/core/class.h"

/* Throws VerifyError or whatever loading a class throws. Several threads may verify one class. */
bool verify_class(Thread *thread, Class *class);
/* The same for `version`, which is only parsed, as the new code of `class`. */
bool verify_version(Thread *thread, Class *class, const Class *version);
