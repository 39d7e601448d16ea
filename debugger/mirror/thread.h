/* Threads, apart from their frames. */
#pragma once

#include "debugger/mirror/object.h"
#include "protocol/jdwp/codec.h"

typedef ObjectList ThreadList;

const char *thread_name(Debuggee *debuggee, ObjectHandle thread);
const char *read_thread_name(JdwpReader *reply);
/* JDWP's ThreadStatus. */
int32_t thread_status(Debuggee *debuggee, ObjectHandle thread);
/* One that java.lang.Thread declares, which a subclass may hide; NULL if this VM's has none. */
const FieldMirror *thread_field(Debuggee *debuggee, const char *name);
/* For a command whose body is just the thread. */
void thread_tell(Debuggee *debuggee, JdwpCommand command, ObjectHandle thread);
void threads_ask_ahead(Debuggee *debuggee, ThreadList threads, JdwpCommand command);
