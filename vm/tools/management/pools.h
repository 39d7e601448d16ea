/* Memory pools and collectors, as management beans. They bear the names of HotSpot's serial
   collector's, which are the same in kind, and which monitoring tools already know. */
#pragma once

#include "vm/heap/collect.h"
#include "vm/tools/management/management.h"

typedef enum Pool { POOL_METASPACE, POOL_OLD, POOL_EDEN, POOL_SURVIVOR, POOL_COUNT } Pool;

/* These take beans that the VM made. */
Pool pool_of(jobject bean);
Collection collector_of(jobject bean);
/* A global root; NULL until the library has asked for it. */
Handle collector_bean(Collection kind);
const char *collector_name(Collection kind);

/* The pool's part of a measurement of all spaces. */
SpaceUsage pool_select(Pool pool, const SpaceUsage spaces[SPACE_COUNT]);
SpaceUsage pool_measure(Pool pool);
bool pool_is_collected_by(Pool pool, Collection kind);
/* A java.lang.management.MemoryUsage. */
jobject pool_usage_new(Thread *thread, Pool pool, SpaceUsage usage);
