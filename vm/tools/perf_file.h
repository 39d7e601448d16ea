/* The file /tmp/hsperfdata_USER/PID, by which the JDK's tools find a VM and read its counters. Its
   owner holds a lock on it, as HotSpot does, so a file without one is a dead VM's. */
#pragma once

#include <sys/types.h>

#include "protocol/support/base.h"

/* Makes this process's file, of PERF_MEMORY_SIZE bytes, and gives its mapping. The file goes at
   exit, and those that this user's killed VMs have left go now. NULL when there can be no file:
   /tmp is missing, full or read-only, the folder is not safe, or the process is ending. */
void *perf_file_create(void);
/* Whether something, such as a cleaner of /tmp, has removed the file since. */
bool perf_file_is_gone(void);

/* Maps another VM's file for reading, also from inside its container. NULL when it has none. */
void *perf_file_map(pid_t process, size_t *size);
