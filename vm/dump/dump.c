/* Which throws write a dump.

   A dump is worth having only if it is taken at the throw, but only later is it known whether an
   error goes uncaught. So a throw that writes no dump of its own, and that may go uncaught, is
   dumped into memory, and that dump is written out if the time comes. */
#include "vm/dump/dump.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "protocol/support/escape.h"
#include "vm/dump/take.h"
#include "vm/dump/throw.h"
#include "vm/heap/heap.h"
#include "vm/jdk/known.h"
#include "vm/link/link.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/options.h"

/* Dumps that may prove needless get this long, and then a tenth of the program's time. */
#define SPECULATION_NANOSECONDS UINT64_C(1000000000)

enum { SPECULATION_SHARE = 10, SUCCESSORS = 8 };

/* Reflection wraps an error once for each turn of a recursion, and causes can also form a ring. */
enum { LONGEST_CAUSE_CHAIN = 1 << 20 };

/* A throw that was dumped. */
typedef struct Taken {
    /* Weak, or NULL: the exception, then the latest overflows that dealing with it has caused. */
    Handle exceptions[1 + SUCCESSORS];
    size_t successor_count;
    const Thread *thread; /* only compared: it may have ended */
    int in_memory;        /* the dump, while it is not written out; else NO_FILE */
    int error;            /* why it could not be kept in memory, or 0 */
    char *path;           /* where it was written, if it was */
    char *report;         /* of an overflow */
} Taken;

static struct {
    bool on_overflow, on_out_of_memory, on_uncaught;
    VECTOR(char *) class_names; /* in internal form */
    uint64_t start_time;
    _Atomic uint64_t speculation_time;

    pthread_mutex_t lock; /* guards the rest */
    VECTOR(uint64_t) signatures;
    bool has_reached_limit;
    VECTOR(Taken) taken;
} dumps = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Its handler and its exit then run out of memory too, and their dumps would bury the real one. */
static _Thread_local bool is_ending_without_memory;

static bool add_trigger(const char *word) {
    bool *flag = same_text(word, "overflow")   ? &dumps.on_overflow
                 : same_text(word, "oom")      ? &dumps.on_out_of_memory
                 : same_text(word, "uncaught") ? &dumps.on_uncaught
                                               : NULL;
    if (flag) {
        *flag = true;
        return true;
    }
    if (!strpbrk(word, ".ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        fprintf(
            stderr,
            "vitro: -XX:DumpOn takes overflow, oom, uncaught, class names or none, not \"%s\"\n",
            word);
        return false;
    }
    char *name = format_string("%s", word);
    for (char *dot = name; (dot = strchr(dot, '.'));) {
        *dot = '/';
    }
    VECTOR_PUSH(&dumps.class_names, name);
    return true;
}

bool dump_initialize(void) {
    AUTO_FREE char *list = format_string("%s", options.dump_on ? options.dump_on : "overflow");
    for (char *rest = same_text(list, "none") ? NULL : list; rest;) {
        if (!add_trigger(strsep(&rest, ","))) {
            return false;
        }
    }
    if (dumps.on_uncaught || dumps.class_names.count) {
        caught_exception_observers++; /* a handler may throw it on */
        exception_observers++;
    }
    dumps.start_time = monotonic_nanoseconds();
    return true;
}

/* ---- Throws that have been dumped. The caller holds the lock. ---- */

/* NULL once all of them have been collected. */
static const Object *any_exception(const Taken *taken) {
    const Object *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(taken->exceptions); i++) {
        found = handle_get(taken->exceptions[i]);
    }
    return found;
}

static void release(const Taken *taken) {
    for (size_t i = 0; i < COUNT_OF(taken->exceptions); i++) {
        heap_delete_root(taken->exceptions[i]);
    }
    if (taken->in_memory != NO_FILE) {
        close(taken->in_memory);
    }
    free(taken->path);
    free(taken->report);
}

/* A thread keeps one dump in memory, of its latest throw. */
static void remember(Taken new) {
    for (size_t i = dumps.taken.count; i-- > 0;) {
        const Taken *old = &dumps.taken.items[i];
        bool is_speculative = old->in_memory != NO_FILE || old->error;
        if (!any_exception(old) || (is_speculative && old->thread == new.thread)) {
            release(old);
            VECTOR_SWAP_REMOVE(&dumps.taken, i);
        }
    }
    VECTOR_PUSH(&dumps.taken, new);
}

static const Object *cause_of(const Object *exception) {
    const Class *class = object_class(exception);
    const Field *target =
        class->name == SYMBOL("java/lang/reflect/InvocationTargetException")
            ? class_declared_field(class, SYMBOL("target"), SYMBOL("Ljava/lang/Throwable;"))
            : NULL;
    const Object *cause = object_get(exception, target ? target->offset : offsets.Throwable_cause);
    return cause == exception ? NULL : cause;
}

/* The dump of the exception, or of one that caused it. */
static Taken *find_taken(const Object *exception) {
    for (int i = 0; exception && i < LONGEST_CAUSE_CHAIN; i++, exception = cause_of(exception)) {
        VECTOR_EACH (taken, &dumps.taken) {
            for (size_t k = 0; k < COUNT_OF(taken->exceptions); k++) {
                if (handle_get(taken->exceptions[k]) == exception) {
                    return taken;
                }
            }
        }
    }
    return NULL;
}

/* ---- Triggers ---- */

/* Whether this is the first throw of its kind, within the limit. */
static bool claim(uint64_t signature, bool is_uncaught) {
    pthread_mutex_lock(&dumps.lock);
    bool is_new = true;
    VECTOR_EACH (earlier, &dumps.signatures) {
        is_new &= *earlier != signature;
    }
    bool is_claimed = is_new && dumps.signatures.count < options.dump_limit;
    if (is_claimed) {
        VECTOR_PUSH(&dumps.signatures, signature);
    }
    bool reaches_limit = is_new && !is_claimed && !is_uncaught && !dumps.has_reached_limit;
    dumps.has_reached_limit |= reaches_limit;
    pthread_mutex_unlock(&dumps.lock);
    if (reaches_limit && !take_has_failed()) {
        take_say("reached the limit of %u dumps of caught errors (-XX:DumpLimit)",
                 options.dump_limit);
    }
    return is_claimed;
}

static bool may_speculate(Fate fate) {
    uint64_t age = monotonic_nanoseconds() - dumps.start_time;
    return fate == FATE_UNCAUGHT ||
           (fate == FATE_UNSURE &&
            dumps.speculation_time < SPECULATION_NANOSECONDS + age / SPECULATION_SHARE);
}

/* `signature` is NULL for a throw that is wanted only if it goes uncaught. */
static void consider(Thread *thread, uint64_t (*signature)(Thread *)) {
    if (!thread->object || !thread->exception ||
        (is_ending_without_memory && object_class(thread->exception) == known.OutOfMemoryError)) {
        return;
    }
    Fate fate = throw_fate(thread);
    bool is_claimed = signature && claim(signature(thread), fate == FATE_UNCAUGHT);
    if (!is_claimed && !may_speculate(fate)) {
        return;
    }
    Taken taken = {{heap_new_weak(thread->exception)}, .thread = thread, .in_memory = NO_FILE};
    if (is_claimed) {
        taken.path = take_to_file(thread, *taken.exceptions, &taken.report);
    } else {
        uint64_t start = monotonic_nanoseconds();
        taken.in_memory = take_to_memory(thread, *taken.exceptions, &taken.report);
        taken.error = taken.in_memory == NO_FILE ? errno : 0;
        dumps.speculation_time += monotonic_nanoseconds() - start;
    }
    pthread_mutex_lock(&dumps.lock);
    remember(taken);
    pthread_mutex_unlock(&dumps.lock);
}

/* A handler at the end of a full stack overflows again. That is still the same error. */
static bool succeeds_earlier_overflow(Thread *thread) {
    AUTO_RELEASE Arena arena = {0};
    Throwables handled = throw_handled_nearby(thread, &arena);
    Taken *earlier = NULL;
    pthread_mutex_lock(&dumps.lock);
    for (size_t i = 0; i < handled.count && !(earlier && earlier->report); i++) {
        earlier = handled.items[i] == thread->exception ? NULL : find_taken(handled.items[i]);
    }
    bool succeeds = earlier && earlier->report;
    if (succeeds) {
        Handle *oldest = &earlier->exceptions[1 + earlier->successor_count++ % SUCCESSORS];
        heap_delete_root(*oldest);
        *oldest = heap_new_weak(thread->exception);
    }
    pthread_mutex_unlock(&dumps.lock);
    return succeeds;
}

void dump_on_overflow(Thread *thread) {
    if (dumps.on_overflow && !succeeds_earlier_overflow(thread)) {
        consider(thread, throw_recursion_signature);
    }
}

void dump_on_out_of_memory(Thread *thread) {
    if (dumps.on_out_of_memory) {
        consider(thread, throw_site_signature);
    }
}

static bool is_named(const Class *class) {
    for (; class; class = class->super) {
        const char *nested = strrchr(class->name->text, '$');
        VECTOR_EACH (name, &dumps.class_names) {
            if (same_text(*name, class->name->text) || same_text(*name, take_class_name(class)) ||
                (nested && same_text(*name, nested + 1))) {
                return true;
            }
        }
    }
    return false;
}

void dump_on_throw(Thread *thread) {
    const Class *class = object_class(thread->exception);
    bool is_wanted = is_named(class);
    if ((!is_wanted && !dumps.on_uncaught) ||
        (class == known.StackOverflowError && dumps.on_overflow) ||
        (class == known.OutOfMemoryError && dumps.on_out_of_memory)) {
        return;
    }
    pthread_mutex_lock(&dumps.lock);
    const Taken *taken = find_taken(thread->exception);
    bool is_dumped = taken && (!is_wanted || *taken->exceptions[0] == thread->exception);
    pthread_mutex_unlock(&dumps.lock);
    if (!is_dumped) {
        consider(thread, is_wanted ? throw_site_signature : NULL);
    }
}

static bool is_wanted_if_uncaught(const Class *class) {
    return dumps.on_uncaught || is_named(class) ||
           (dumps.on_overflow && class == known.StackOverflowError) ||
           (dumps.on_out_of_memory && class == known.OutOfMemoryError);
}

/* Gives a copy of the dump's record, and hands over what it has not yet written or said. */
static bool take_unwritten(const Object *exception, Taken *copy, const Class **thrown) {
    pthread_mutex_lock(&dumps.lock);
    Taken *found = find_taken(exception);
    if (found) {
        *copy = *found;
        *thrown = object_class(any_exception(found));
        found->in_memory = NO_FILE;
        found->error = 0;
    }
    pthread_mutex_unlock(&dumps.lock);
    return found;
}

static void remember_path(const Object *exception, char *path) {
    pthread_mutex_lock(&dumps.lock);
    Taken *found = find_taken(exception);
    if (found && !found->path) {
        found->path = path;
    } else {
        free(path);
    }
    pthread_mutex_unlock(&dumps.lock);
}

void dump_on_uncaught(Thread *thread, Handle exception) {
    const Class *thrown = object_class(*exception);
    Taken taken = {.in_memory = NO_FILE};
    if (!take_unwritten(*exception, &taken, &thrown) && thread->object &&
        is_wanted_if_uncaught(thrown)) {
        take_say(
            "the %s was caught and thrown again, so its dump lacks the frames of the first throw",
            take_class_name(thrown));
        free(take_to_file(thread, exception, NULL));
    } else if (taken.in_memory != NO_FILE) {
        remember_path(*exception, take_from_memory(taken.in_memory, thrown));
        close(taken.in_memory);
    } else if (taken.error) {
        take_say_failure(thrown, "memory", taken.error);
    }
    is_ending_without_memory = thrown == known.OutOfMemoryError;
}

void dump_report_uncaught(Handle exception) {
    pthread_mutex_lock(&dumps.lock);
    Taken *found = find_taken(*exception);
    Taken taken = found ? *found : (Taken){.in_memory = NO_FILE};
    if (found) {
        VECTOR_SWAP_REMOVE(&dumps.taken, found - dumps.taken.items);
    }
    pthread_mutex_unlock(&dumps.lock);

    if (taken.report) {
        AUTO_BUFFER Buffer text = {0};
        buffer_append_text(&text, taken.report);
        if (taken.path) {
            buffer_append_text(&text, "  To look around: vdb --core ");
            escape_text(&text, taken.path, strlen(taken.path), "");
            buffer_append_byte(&text, '\n');
        }
        fputs(text.bytes, stderr);
    }
    release(&taken);
}
