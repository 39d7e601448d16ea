/* Reading a virtual thread that has no context, without giving it one. Unless a comment says
   otherwise, the caller holds the debugger's lock or owns a safepoint. */
#pragma once

#include "vm/debug/threads.h"

/* Whether it is a living virtual thread without a context. */
bool frozen_is(const Object *object);
/* A stand-in record with a copy of the thread's frames, good until the next call; NULL unless the
   thread is frozen. Objects can move. */
DebugThread *frozen_copy(JdwpId id);
/* At a safepoint: the frozen thread that owns the object's monitor, or NULL. */
Object *frozen_owner(const Object *object);
/* At a safepoint: what owns the thread's monitors; 0 if it is frozen and has none. */
uint32_t frozen_lock_word(const Object *thread);
/* For when threads may have run since the last of these calls. */
void frozen_forget(void);
