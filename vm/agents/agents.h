/* -javaagent. The JDK's libinstrument does the work, over the part of JVMTI that it needs. */
#pragma once

#include "vm/jdk/native.h"
#include "vm/link/hooks.h"
#include "vm/link/redefine.h"

/* Before the VM boots. False with the reason printed. */
bool agents_load(void);
/* Runs each agent's premain; the thread is outside. */
void agents_start(Thread *thread);

/* Starts the JDK's JMX agent if the options ask for it; the thread is outside. False with the
   reason printed. */
bool agents_start_management(Thread *thread);
/* Loads "JAR" or "JAR=OPTIONS" into the running VM and calls its agentmain. 0 is success. */
jint agents_attach(Thread *thread, char *text);

/* For GetEnv. */
bool agents_serve_version(jint version);
jint agents_new_environment(void **result);

/* As redefine_classes, after the agents' transformers have seen the new files. */
RedefineResult agents_redefine(Thread *thread, const Redefinition *redefinitions, size_t count,
                               Buffer *reason);
