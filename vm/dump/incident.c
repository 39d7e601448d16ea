#include "vm/dump/incident.h"

#include <string.h>

#include "protocol/support/escape.h"
#include "vm/dump/throw.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/threads/thread.h"

enum {
    /* A handler at the end of the stack may overflow once in every frame. Only a thread's latest
       few throws can still end it. */
    REPEATS_KEPT = 8,
    /* Overflows past -XX:DumpLimit keep their dumps in memory, at up to some 30 MB each. */
    RECURSIONS_IN_MEMORY = 8,
    /* Reflection wraps an error once for each turn of a recursion, and causes can form a ring. */
    LONGEST_CAUSE_CHAIN = 1 << 20,
};

struct Incident {
    Signature signature;
    Dump dump;
    const Thread *thread; /* of its first throw; only compared, as it may have ended */
    bool is_busy;         /* a thread is taking or writing the dump, and owns it meanwhile */
    bool is_written;      /* or writing was tried. Such an incident is kept for good */
    bool has_ended_thread;
};

typedef struct Throw {
    Handle exception; /* weak */
    const Thread *thread;
    Incident *incident;
    bool is_first;    /* the dump was taken at this throw */
    bool is_uncaught; /* it is ending its thread, whose handler may overflow many times more */
} Throw;

/* The lists are in order of time. */
static struct {
    Mutex lock;
    pthread_cond_t finished;
    VECTOR(Incident *) incidents;
    VECTOR(Throw) throws;
    size_t claim_count;
} records = {.lock = MUTEX(INCIDENTS), .finished = PTHREAD_COND_INITIALIZER};

/* ---- The lists. The caller holds the lock. ---- */

static void remove_throw(size_t index) {
    heap_delete_root(records.throws.items[index].exception);
    VECTOR_REMOVE(&records.throws, index);
}

static void add_throw(Thread *thread, Object *exception, Incident *incident, bool is_first) {
    size_t repeats = 0;
    for (size_t i = records.throws.count; i-- > 0;) {
        const Throw *old = &records.throws.items[i];
        bool is_repeat = old->thread == thread && !old->is_first && !old->is_uncaught;
        repeats += is_repeat;
        if (!handle_get(old->exception) || (is_repeat && repeats >= REPEATS_KEPT)) {
            remove_throw(i);
        }
    }
    VECTOR_PUSH(&records.throws, (Throw){heap_new_weak(exception), thread, incident, is_first});
}

static Throw *find_throw(const Object *exception) {
    VECTOR_EACH (throw, &records.throws) {
        if (handle_get(throw->exception) == exception) {
            return throw;
        }
    }
    return NULL;
}

static const Object *cause_of(const Object *exception) {
    const Object *cause = throwable_cause_or_target(exception);
    return cause == exception ? NULL : cause;
}

static Throw *find_throw_or_cause(const Object *exception) {
    Throw *throw = NULL;
    for (int i = 0; exception && !throw &&i < LONGEST_CAUSE_CHAIN; i++) {
        throw = find_throw(exception);
        exception = cause_of(exception);
    }
    return throw;
}

static bool has_live_throw(const Incident *incident) {
    VECTOR_EACH (throw, &records.throws) {
        if (throw->incident == incident && handle_get(throw->exception)) {
            return true;
        }
    }
    return false;
}

static void remove_incident(size_t index) {
    Incident *incident = records.incidents.items[index];
    for (size_t i = records.throws.count; i-- > 0;) {
        if (records.throws.items[i].incident == incident) {
            remove_throw(i);
        }
    }
    signature_free(&incident->signature);
    dump_release(&incident->dump);
    free(incident);
    VECTOR_REMOVE(&records.incidents, index);
}

/* A recursion's dump serves its later overflows too. Any other serves only its own exception, and a
   thread that throws anew is taken to have dealt with that. */
static void drop_dumps_in_memory(const Thread *thrower) {
    size_t recursions = 0;
    for (size_t i = records.incidents.count; i-- > 0;) {
        const Incident *incident = records.incidents.items[i];
        if (incident->is_busy || incident->is_written) {
            continue;
        }
        bool is_recursion = signature_is_recursion(&incident->signature);
        recursions += is_recursion;
        if (is_recursion ? recursions >= RECURSIONS_IN_MEMORY
                         : incident->thread == thrower || !has_live_throw(incident)) {
            remove_incident(i);
        }
    }
}

/* One dump is enough for a recursion. Other exceptions from one place differ in their values, so a
   caught one's dump does not stand for one that ends a thread. */
static Incident *find_standing_for(const Signature *signature) {
    VECTOR_EACH (each, &records.incidents) {
        Incident *incident = *each;
        if ((signature_is_recursion(signature) || incident->has_ended_thread) &&
            signatures_match(&incident->signature, signature)) {
            return incident;
        }
    }
    return NULL;
}

static bool join(Thread *thread, Object *exception, Incident *incident) {
    if (incident) {
        add_throw(thread, exception, incident, false);
    }
    return incident;
}

/* ---- At a throw ---- */

bool incident_join(Thread *thread, const Signature *signature) {
    mutex_lock(&records.lock);
    bool has_joined = join(thread, thread->exception, find_standing_for(signature));
    mutex_unlock(&records.lock);
    return has_joined;
}

bool incident_join_handled(Thread *thread) {
    AUTO_RELEASE Arena arena = {0};
    Throwables handled = throw_handled_nearby(thread, &arena);
    Incident *overflow = NULL;
    mutex_lock(&records.lock);
    for (size_t i = 0; i < handled.count && !overflow; i++) {
        const Throw *throw = find_throw_or_cause(handled.items[i]);
        if (throw &&signature_is_recursion(&throw->incident->signature)) {
            overflow = throw->incident;
        }
    }
    bool has_joined = join(thread, thread->exception, overflow);
    mutex_unlock(&records.lock);
    return has_joined;
}

bool incident_covers(const Object *exception, bool or_cause) {
    mutex_lock(&records.lock);
    bool is_covered = or_cause ? find_throw_or_cause(exception) : find_throw(exception);
    mutex_unlock(&records.lock);
    return is_covered;
}

Claim incident_claim(const Signature *signature, size_t limit) {
    mutex_lock(&records.lock);
    Claim claim = records.claim_count < limit ? CLAIM_GRANTED : CLAIM_OVER_LIMIT;
    VECTOR_EACH (incident, &records.incidents) {
        if ((*incident)->is_written && signatures_match(&(*incident)->signature, signature)) {
            claim = CLAIM_REPEATED;
        }
    }
    records.claim_count += claim == CLAIM_GRANTED;
    mutex_unlock(&records.lock);
    return claim;
}

Incident *incident_begin(Thread *thread, Handle exception, Signature *signature, bool to_file) {
    Incident *incident = NULL;
    mutex_lock(&records.lock);
    if (join(thread, *exception, find_standing_for(signature))) {
        records.claim_count -= to_file;
        signature_free(signature);
    } else {
        drop_dumps_in_memory(thread);
        incident = allocate_zeroed(sizeof *incident);
        *incident = (Incident){*signature, NO_DUMP, thread, .is_busy = true, .is_written = to_file};
        VECTOR_PUSH(&records.incidents, incident);
        add_throw(thread, *exception, incident, true);
    }
    mutex_unlock(&records.lock);
    return incident;
}

void incident_finish(Incident *incident, Dump dump) {
    mutex_lock(&records.lock);
    incident->dump = dump;
    incident->is_busy = false;
    pthread_cond_broadcast(&records.finished);
    mutex_unlock(&records.lock);
}

/* ---- When an exception ends its thread ---- */

/* The handler that runs next may end the process, so the dump has to be complete first. Called and
   returns with the lock held. */
static Throw *await_dump(Thread *thread, Handle exception) {
    Throw *throw;
    while ((throw = find_throw_or_cause(*exception)) && throw->incident->is_busy) {
        thread_leave(thread, THREAD_BLOCKED);
        mutex_wait(&records.lock, &records.finished);
        mutex_unlock(&records.lock);
        thread_enter(thread);
        mutex_lock(&records.lock);
    }
    return throw;
}

bool incident_write_uncaught(Thread *thread, Handle exception) {
    mutex_lock(&records.lock);
    Throw *throw = await_dump(thread, exception);
    if (throw) {
        throw->is_uncaught = true;
    }
    Incident *incident = throw ? throw->incident : NULL;
    const Class *thrown = throw ? object_class(*throw->exception) : NULL;
    const Incident *standing = incident ? find_standing_for(&incident->signature) : NULL;
    bool must_write = incident && !incident->is_written && !(standing && standing->is_written);
    if (must_write) {
        incident->is_busy = incident->is_written = true;
    }
    if (incident && incident->is_written) {
        incident->has_ended_thread = true;
    }
    mutex_unlock(&records.lock);
    if (must_write) {
        incident_finish(incident, take_from_memory(incident->dump, thrown));
    }
    return incident;
}

static void append_path(Buffer *text, const char *lead, const char *path) {
    buffer_append_text(text, lead);
    escape_text(text, path, strlen(path), "");
    buffer_append_byte(text, '\n');
}

char *incident_epilogue(const Object *exception) {
    Buffer text = {0};
    mutex_lock(&records.lock);
    const Throw *throw = find_throw_or_cause(exception);
    Dump *dump = throw &&!throw->incident->is_busy ? &throw->incident->dump : NULL;
    if (dump && dump->report) {
        buffer_append_text(&text, dump->report);
        if (dump->path) {
            append_path(&text, "  To look around: vdb --core ", dump->path);
        }
        free(dump->report);
        dump->report = NULL;
    } else if (dump && dump->path && !throw->is_first) {
        append_path(&text, "vitro: the same error has a dump already: ", dump->path);
    }
    mutex_unlock(&records.lock);
    return text.bytes;
}
