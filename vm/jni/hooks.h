/* What vm/jni needs from the layers above it, which define these functions. */
#pragma once

#include "vm/jdk/hooks.h"

/* ---- vm/debug; see debug.h ---- */

/* Before JNI reads or writes (`value` is not NULL) a field whose `debug` is set. */
void debug_on_jni_field(Thread *thread, Field *field, Handle object, const Value *value);

/* ---- vm/start ---- */

/* The invocation interface. */
extern JavaVM java_vm;
