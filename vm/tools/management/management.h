/* java.lang.management: the table of functions that the JDK's libmanagement calls. Its order, and
   the numbers and structures that pass through it, are that library's binary interface.

   That library's natives are scripted in a recording. So whatever these functions do to Java, they
   do through JNI or as an action of their own: see jni/script.h. */
#pragma once

#include "vm/jdk/entry.h"
#include "vm/jni/script.h"
#include "vm/threads/park.h"

typedef struct GcStatistics {
    jlong index;
    jlong start_time;
    jlong end_time;
    jobjectArray before;
    jobjectArray after;
    jint attribute_room;
    jvalue *attributes;
    jint attribute_count;
} GcStatistics;

typedef struct GcAttribute {
    const char *name;
    char type;
    const char *description;
} GcAttribute;

typedef struct VmFlag VmFlag;
typedef struct CommandInfo CommandInfo;
typedef struct ParameterInfo ParameterInfo;

enum { NOT_MEASURED = -1 };

/* X(slot in JDK 17, result, name, parameters after the JNIEnv). The other slots are never called:
   they are reserved or obsolete. */
#define MANAGEMENT_FUNCTIONS(X)                                                                  \
    X(2, jint, version)                                                                          \
    X(3, jint, support, uint32_t *bits)                                                          \
    X(4, jint, thread_info, jlongArray ids, jint depth, jobjectArray infos)                      \
    X(5, jobjectArray, pools, jobject manager)                                                   \
    X(6, jobjectArray, managers, jobject pool)                                                   \
    X(7, jobject, pool_usage, jobject pool)                                                      \
    X(8, jobject, pool_peak, jobject pool)                                                       \
    X(9, jlong, thread_allocation, jlong id)                                                     \
    X(10, void, thread_allocations, jlongArray ids, jlongArray sizes)                            \
    X(11, jobject, memory_usage, jboolean of_heap)                                               \
    X(12, jlong, number, jobject bean, jint attribute)                                           \
    X(13, jboolean, switch, jint attribute)                                                      \
    X(14, jboolean, set_switch, jint attribute, jboolean value)                                  \
    X(16, jobjectArray, monitor_deadlocks)                                                       \
    X(18, jobjectArray, flag_names)                                                              \
    X(19, jint, flags, jobjectArray names, VmFlag *out, jint count)                              \
    X(20, jint, internal_thread_times, jobjectArray names, jlongArray times)                     \
    X(21, jboolean, reset, jvalue subject, jint statistic)                                       \
    X(22, void, set_sensor, jobject pool, jint threshold_kind, jobject sensor)                   \
    X(23, jlong, set_threshold, jobject pool, jint threshold_kind, jlong threshold)              \
    X(24, jobject, pool_after_collection, jobject pool)                                          \
    X(25, jint, collector_attributes, jobject collector, GcAttribute *out, jint room)            \
    X(26, void, last_collection, jobject collector, GcStatistics *out)                           \
    X(27, jlong, thread_time, jlong id, jboolean with_system)                                    \
    X(28, void, thread_times, jlongArray ids, jlongArray times, jboolean with_system)            \
    X(29, jint, dump_heap, jstring path, jboolean live)                                          \
    X(30, jobjectArray, deadlocks, jboolean monitors_only)                                       \
    X(31, void, set_flag, jstring name, jvalue value)                                            \
    X(32, jlong, total_allocation)                                                               \
    X(33, jobjectArray, dump_threads, jlongArray ids, jboolean monitors, jboolean synchronizers, \
      jint depth)                                                                                \
    X(34, void, announce_collections, jobject collector, jboolean enabled)                       \
    X(35, jobjectArray, commands)                                                                \
    X(36, void, describe_commands, jobjectArray names, CommandInfo *out)                         \
    X(37, void, describe_parameters, jstring name, ParameterInfo *out)                           \
    X(38, jstring, run_command, jstring line)                                                    \
    X(39, void, announce_commands, jboolean enabled)

#define X(slot, result, name, ...) result management_##name(JNIEnv *env, ##__VA_ARGS__);
MANAGEMENT_FUNCTIONS(X)
#undef X

/* What the table's general functions ask of the other files. */
jlong flag_count(void);
jlong collector_count(jobject collector);
jlong collector_milliseconds(jobject collector);
void pool_reset_peak(jobject pool);
jlong threads_count_live(bool daemons_only);
void threads_reset_contention(jlong id);
/* NULL when none is live. The thread list must be locked, or the world stopped. */
Thread *thread_with_id(jlong id);
