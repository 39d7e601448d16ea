/* Threads, apart from their frames. */
#pragma once

#include "debugger/mirror/object.h"

typedef ObjectList ThreadList;

const char *thread_name(Debuggee *debuggee, ObjectHandle thread);
/* JDWP's ThreadStatus. */
int32_t thread_status(Debuggee *debuggee, ObjectHandle thread);
/* One that java.lang.Thread declares, which a subclass may hide; NULL if this VM's has none. */
const FieldMirror *thread_field(Debuggee *debuggee, const char *name);
/* For a command whose body is just the thread. */
void threads_ask_ahead(Debuggee *debuggee, ThreadList threads, JdwpCommand command);
