/* Threads, apart from their frames. */
#pragma once

#include "debugger/mirror/object.h"
#include "protocol/jdwp/codec.h"

typedef ObjectList ThreadList;

bool debuggee_has_virtual_threads(const Debuggee *debuggee);
bool thread_is_virtual(Debuggee *debuggee, ObjectHandle thread);
/* It has been started, and has not ended. */
bool thread_is_alive(Debuggee *debuggee, ObjectHandle thread);
/* A virtual thread that has none is named by its id. */
const char *thread_name(Debuggee *debuggee, ObjectHandle thread);
const char *read_thread_name(JdwpReader *reply);
/* JDWP's ThreadStatus. */
int32_t thread_status(Debuggee *debuggee, ObjectHandle thread);
/* One that java.lang.Thread declares, which a subclass may hide; NULL if this VM's has none. */
const FieldMirror *thread_field(Debuggee *debuggee, const char *name);
/* For a command whose body is just the thread. */
void thread_tell(Debuggee *debuggee, JdwpCommand command, ObjectHandle thread);
void threads_ask_ahead(Debuggee *debuggee, ThreadList threads, JdwpCommand command);
/* Gives back ids that the VM has sent once more, so that it can forget them. */
void threads_dispose(Debuggee *debuggee, ThreadList threads);
