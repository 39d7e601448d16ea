/* What the commands about the heap's objects share. */
#pragma once

#include "debugger/commands/actions.h"

CommandAction do_heap_leak, do_heap_holders, do_heap_retained, do_heap_paths;

/* The loaded class, or array class, that the word at the cursor names. */
JdwpId take_one_class(Session *session, const char *cursor);
/* Like request_send, for a command that may need a mark. */
JdwpReader request_since_mark(Debuggee *debuggee);

/* Each adds the keys of a part of a reply. */
void read_root(cJSON *into, Session *session, JdwpReader *reply);
void read_link(cJSON *into, Debuggee *debuggee, JdwpReader *reply);
