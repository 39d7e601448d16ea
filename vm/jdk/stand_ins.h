/* Stand-ins for the library's ways of finding a class file, in a replay that has left the record.
   The real ones read files through native code, which cannot run there. These read the JDK, the
   class path and the module path as they are on this machine now. */
#pragma once

#include "vm/threads/thread.h"

/* It cannot be undone, and may stop the world. */
void stand_ins_install(Thread *thread);
