#include "vm/debug/handover_points.h"

#include <string.h>

#include "vm/core/object.h"
#include "vm/library/fields.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"

#define CONCURRENT "java/util/concurrent/"
#define JETTY_POOL "org/eclipse/jetty/util/thread/QueuedThreadPool"
#define TOMCAT_POOL "org/apache/tomcat/util/threads/ThreadPoolExecutor"

/* Those that run a task come last, from FIRST_RUNNING on. A thread runs itself.
   JDK 17 has externalPush, and later releases poolSubmit and externalSubmit. The scheduler of
   virtual threads calls the latter, and on JDK 25 scheduleDelayedTask, all the time. */
static const HandoverPoint points[] = {
    {"java/lang/Thread", "start", 0, HANDOVER_CREATES, JDWP_HANDOVER_STARTED},
    {"java/lang/VirtualThread", "start", 0, HANDOVER_SPLITS, JDWP_HANDOVER_STARTED},
    {CONCURRENT "ThreadPoolExecutor", "execute", 1, HANDOVER_GIVES, JDWP_HANDOVER_SUBMITTED},
    {CONCURRENT "ScheduledThreadPoolExecutor", "delayedExecute", 1, HANDOVER_GIVES,
     JDWP_HANDOVER_SCHEDULED},
    {CONCURRENT "ForkJoinPool", "externalPush", 1, HANDOVER_GIVES, JDWP_HANDOVER_SUBMITTED},
    {CONCURRENT "ForkJoinPool", "poolSubmit", 2, HANDOVER_GIVES, JDWP_HANDOVER_SUBMITTED},
    {CONCURRENT "ForkJoinPool", "externalSubmit", 1, HANDOVER_SPLITS, JDWP_HANDOVER_SUBMITTED, 21},
    {CONCURRENT "ForkJoinPool", "scheduleDelayedTask", 1, HANDOVER_SPLITS, JDWP_HANDOVER_SCHEDULED},
    {CONCURRENT "ForkJoinPool$WorkQueue", "push", 1, HANDOVER_SPLITS, JDWP_HANDOVER_FORKED},
    {CONCURRENT "CompletableFuture$AsyncRun", "<init>", 0, HANDOVER_CREATES,
     JDWP_HANDOVER_SUBMITTED},
    {CONCURRENT "CompletableFuture$AsyncSupply", "<init>", 0, HANDOVER_CREATES,
     JDWP_HANDOVER_SUBMITTED},
    {CONCURRENT "CompletableFuture$UniCompletion", "<init>", 0, HANDOVER_CREATES,
     JDWP_HANDOVER_CHAINED},
    {JETTY_POOL, "execute", 1, HANDOVER_GIVES, JDWP_HANDOVER_SUBMITTED},
    {TOMCAT_POOL, "execute", 1, HANDOVER_GIVES, JDWP_HANDOVER_SUBMITTED},

    {CONCURRENT "ThreadPoolExecutor", "runWorker", 3, HANDOVER_RUNS, 0},
    {CONCURRENT "ForkJoinTask", "doExec", 0, HANDOVER_RUNS, 0},
    {CONCURRENT "CompletableFuture$AsyncRun", "run", 0, HANDOVER_RUNS, 0},
    {CONCURRENT "CompletableFuture$AsyncSupply", "run", 0, HANDOVER_RUNS, 0},
    {CONCURRENT "CompletableFuture$UniCompletion", "tryFire", 0, HANDOVER_RUNS, 0},
    {JETTY_POOL, "runJob", 1, HANDOVER_RUNS, 0},
    {TOMCAT_POOL, "runWorker", 3, HANDOVER_RUNS, 0},
};

enum { FIRST_RUNNING = 14 };

/* Only the boot loader's classes are kept, since they are never unloaded. A server's pool may be
   defined by any number of loaders, and is known by its name. The method's name is published last.
 */
static struct {
    Class *_Atomic class;
    const Symbol *_Atomic class_name;
    const Symbol *_Atomic name;
    _Atomic int passes;
} bound[COUNT_OF(points)];

bool handover_points_bind(Class *class) {
    bool has_points = false;
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        if (strcmp(class->name->text, points[i].class_name) == 0 &&
            jdk_release >= points[i].first_release) {
            has_points = true;
            bound[i].class = class->loader == &boot_loader ? class : NULL;
            bound[i].class_name = symbol_of(points[i].class_name);
            bound[i].name = symbol_of(points[i].method_name);
        }
    }
    return has_points;
}

_Atomic int *handover_point_passes(const HandoverPoint *point) {
    return &bound[point - points].passes;
}

void handover_points_reset(void) {
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        bound[i].passes = 0;
    }
}

const HandoverPoint *handover_point_giving(const Method *method) {
    for (size_t i = 0; i < FIRST_RUNNING; i++) {
        if (method->name == bound[i].name && method->holder->name == bound[i].class_name) {
            return &points[i];
        }
    }
    return NULL;
}

static bool is_at_or_below(Class *class, size_t point) {
    Class *base = bound[point].class;
    return class->name == bound[point].class_name ||
           (base && class->loader == &boot_loader && class_is_subtype(class, base));
}

const HandoverPoint *handover_point_running(const Method *method) {
    for (size_t i = FIRST_RUNNING; i < COUNT_OF(points); i++) {
        if (method->name == bound[i].name && is_at_or_below(method->holder, i)) {
            return &points[i];
        }
    }
    return NULL;
}

Object *handover_enclosing_task(const Object *task) {
    return known.CountedCompleter && object_is_instance(task, known.CountedCompleter)
               ? counted_completer_parent(task)
               : NULL;
}
