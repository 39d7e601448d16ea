/* One agent's connection to the VM. libinstrument opens a second one for transformers that can
   retransform. */
#pragma once

#include <jvmti.h>

#include "vm/agents/agents.h"

typedef struct Environment {
    jvmtiEnv functions; /* first, so that an Environment is its own jvmtiEnv */
    struct Environment *_Atomic next;
    jvmtiCapabilities capabilities;
    jvmtiEventCallbacks callbacks;
    _Atomic bool wants_start;
    _Atomic bool wants_class_files;
    const void *storage;
    pthread_key_t thread_storage;
} Environment;

/* In the order of creation. None is ever removed. */
extern Environment *_Atomic environments;
extern _Atomic jvmtiPhase agents_phase;

/* From now on class files pass through the agents. The thread is outside. */
void agents_enable_transformers(JNIEnv *env);
/* Runs each class's first file through the transformers that can retransform, and swaps it in. */
RedefineResult agents_retransform(Thread *thread, Class *const *classes, size_t count,
                                  Buffer *reason);

void jvmti_add_class_functions(struct jvmtiInterface_1_ *table);
