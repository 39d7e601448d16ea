/* Tells the program's own code from its dependencies and the JDK, in classes and on stacks. */
#pragma once

#include "debugger/mirror/frame.h"
#include "debugger/symbols/origin.h"

typedef struct Session Session;

CodeOrigin session_origin(Session *session, ClassMirror *class);
/* The same for a place. Glue, such as a lambda's hidden class, counts as the JDK's. */
CodeOrigin session_origin_at(Session *session, CodeLocation location);
/* The innermost frame of the program's own code, at any depth. Failing that, it is the innermost of
   a dependency, or else frame 0. Fails if the thread has no frames. */
StackFrame session_own_frame(Session *session, ObjectHandle thread);
