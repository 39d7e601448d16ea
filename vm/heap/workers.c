#include "vm/heap/workers.h"

#include <string.h>

#include "vm/host/machine.h"
#include "vm/options/options.h"

/* Beyond this, memory's bandwidth is the limit on any machine that we know. */
enum { MOST_WORKERS = 64 };
/* The tasks do not recurse. */
#define WORKER_STACK_SIZE (256 * KIB)

typedef struct Packet {
    struct Packet *next;
    size_t count;
    WorkItem items[];
} Packet;

Mutex workers_lock = MUTEX(COLLECTOR_LISTS);
_Atomic unsigned hungry_workers; /* those that wait, less the packets that wait for them */

static Mutex pool_lock = MUTEX(COLLECTOR_POOL);
static pthread_cond_t pool_changed = PTHREAD_COND_INITIALIZER;

static struct Phase {
    WorkerTask *task;
    void *context;
    /* Guarded by pool_lock. */
    Packet *packets;
    unsigned busy; /* workers that have work, or may yet find some without waiting */
} phase;

unsigned workers_count(void) {
    unsigned count = options.collector_threads ? options.collector_threads : machine_processors();
    return SMALLER(count, MOST_WORKERS);
}

static void *run_helper(UNUSED void *argument) {
    WorkStack stack;
    if (work_stack_open(&stack)) {
        mutex_lock(&pool_lock);
        phase.busy++;
        mutex_unlock(&pool_lock);
        phase.task(&stack, stack.bottom, phase.context);
        work_stack_close(&stack);
    }
    return NULL;
}

static unsigned start_helpers(pthread_t *helpers, unsigned wanted) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
    unsigned count = 0;
    while (count < wanted && pthread_create(&helpers[count], &attributes, run_helper, NULL) == 0) {
        count++;
    }
    pthread_attr_destroy(&attributes);
    return count;
}

void workers_run(WorkerTask *task, WorkItem *top, void *context) {
    phase = (struct Phase){task, context, .busy = 1};
    hungry_workers = 0;
    pthread_t helpers[MOST_WORKERS];
    unsigned count = start_helpers(helpers, workers_count() - 1);
    task(&work_stack, top, context);
    while (count) {
        pthread_join(helpers[--count], NULL);
    }
}

/* The older an item, the more work usually lies behind it, so both shares get some of each age. */
static Packet *deal(WorkItem *items, size_t pairs) {
    Packet *packet = malloc(sizeof *packet + pairs * sizeof *items);
    for (size_t i = 0; packet && i < pairs; i++) {
        packet->items[i] = items[2 * i];
        items[i] = items[2 * i + 1];
    }
    return packet;
}

WorkItem *workers_give(WorkStack *stack, WorkItem *top) {
    size_t depth = (size_t)(top - stack->bottom);
    size_t pairs = depth / 2;
    mutex_lock(&pool_lock);
    Packet *packet = hungry_workers ? deal(stack->bottom, pairs) : NULL;
    if (packet) {
        stack->bottom[pairs] = top[-1]; /* the odd one, if there is one */
        top -= pairs;
        packet->count = pairs;
        packet->next = phase.packets;
        phase.packets = packet;
        hungry_workers--;
        pthread_cond_signal(&pool_changed);
    }
    mutex_unlock(&pool_lock);
    return top;
}

static Packet *await_packet(void) {
    mutex_lock(&pool_lock);
    phase.busy--;
    hungry_workers++;
    while (!phase.packets && phase.busy) {
        mutex_wait(&pool_lock, &pool_changed);
    }
    Packet *packet = phase.packets;
    if (packet) {
        phase.packets = packet->next;
        phase.busy++;
    } else {
        hungry_workers--;
        pthread_cond_broadcast(&pool_changed);
    }
    mutex_unlock(&pool_lock);
    return packet;
}

WorkItem *workers_take(WorkStack *stack) {
    AUTO_FREE Packet *packet = await_packet();
    if (!packet) {
        return NULL;
    }
    WorkItem *top = work_stack_ensure(stack, stack->bottom, packet->count);
    memcpy(top, packet->items, packet->count * sizeof *top);
    return top + packet->count;
}
