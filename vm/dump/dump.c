/* Which throws write a dump.

   A dump is worth having only if it is taken at the throw, but only later is it known whether an
   error goes uncaught. So a throw that writes no dump of its own, and that may go uncaught, is
   dumped into memory, and that dump is written out if the time comes. */
#include "vm/dump/dump.h"

#include <stdio.h>
#include <string.h>

#include "vm/continuations/hooks.h"
#include "vm/continuations/uncaught.h"
#include "vm/dump/incident.h"
#include "vm/dump/throw.h"
#include "vm/jdk/thread_object.h"
#include "vm/library/known.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/runtime/exception.h"

/* Dumps that may prove needless get this long, and then a tenth of the program's time. */
#define SPECULATION_NANOSECONDS UINT64_C(1000000000)

enum { SPECULATION_SHARE = 10 };

static struct {
    bool on_overflow, on_out_of_memory, on_uncaught;
    VECTOR(char *) class_names; /* in internal form */
    uint64_t start_time;
    _Atomic uint64_t speculation_time;
    atomic_bool has_reached_limit;
    _Atomic int starved_kernel_id; /* of the last OS thread that an OutOfMemoryError ended */
} dumps;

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

/* Whether this is the first throw of its kind, within the limit. */
static bool claim(const Signature *signature, Fate fate) {
    Claim claim = incident_claim(signature, options.dump_limit);
    if (claim == CLAIM_OVER_LIMIT && fate != FATE_UNCAUGHT &&
        !atomic_exchange(&dumps.has_reached_limit, true) && !take_has_failed()) {
        take_say("reached the limit of %u dumps of caught errors (-XX:DumpLimit)",
                 options.dump_limit);
    }
    return claim == CLAIM_GRANTED;
}

static bool may_speculate(Fate fate) {
    uint64_t age = monotonic_nanoseconds() - dumps.start_time;
    return fate == FATE_UNCAUGHT ||
           (fate == FATE_UNSURE &&
            dumps.speculation_time < SPECULATION_NANOSECONDS + age / SPECULATION_SHARE);
}

static Dump speculate(Thread *thread, Handle exception) {
    uint64_t start = monotonic_nanoseconds();
    Dump dump = take_to_memory(thread, exception);
    dumps.speculation_time += monotonic_nanoseconds() - start;
    return dump;
}

/* The launcher attaches the main thread's OS thread once more, to shut the VM down. */
static bool is_ending_without_memory(const Thread *thread) {
    return thread->is_ending_without_memory ||
           thread->carrier->kernel_id == dumps.starved_kernel_id;
}

typedef enum Interest { ONLY_IF_UNCAUGHT, EVEN_IF_CAUGHT } Interest;

static void consider(Thread *thread, Signature (*sign)(Thread *), Interest interest) {
    if (!thread->object || !thread->exception ||
        (is_ending_without_memory(thread) &&
         object_class(thread->exception) == known.OutOfMemoryError)) {
        return;
    }
    if (thread->virtual) {
        virtual_thread_expect_uncaught(thread);
    }
    Signature signature = sign(thread);
    if (incident_join(thread, &signature)) {
        signature_free(&signature);
        return;
    }
    Fate fate = throw_fate(thread);
    bool to_file = interest == EVEN_IF_CAUGHT && claim(&signature, fate);
    if (!to_file && !may_speculate(fate)) {
        signature_free(&signature);
        return;
    }
    Handle exception = &thread->exception;
    Incident *incident = incident_begin(thread, exception, &signature, to_file);
    if (incident) {
        incident_finish(incident,
                        to_file ? take_to_file(thread, exception) : speculate(thread, exception));
    }
}

/* A handler at the end of a full stack overflows again. That is still the same error. */
void dump_on_overflow(Thread *thread) {
    if (dumps.on_overflow && !incident_join_handled(thread)) {
        consider(thread, signature_of_recursion, EVEN_IF_CAUGHT);
    }
}

void dump_on_out_of_memory(Thread *thread) {
    if (dumps.on_out_of_memory) {
        consider(thread, signature_of_place, EVEN_IF_CAUGHT);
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
    if (!incident_covers(thread->exception, !is_wanted)) {
        consider(thread, signature_of_place, is_wanted ? EVEN_IF_CAUGHT : ONLY_IF_UNCAUGHT);
    }
}

static bool is_wanted_if_uncaught(const Class *class) {
    return dumps.on_uncaught || is_named(class) ||
           (dumps.on_overflow && class == known.StackOverflowError) ||
           (dumps.on_out_of_memory && class == known.OutOfMemoryError);
}

/* The frames that would tell two such errors apart are gone, so each class gets one dump. */
static void dump_after_unwinding(Thread *thread, Handle exception) {
    const Class *thrown = object_class(*exception);
    Signature signature = signature_of_class(thrown);
    Incident *incident = incident_begin(thread, exception, &signature, false);
    if (incident) {
        take_say(
            "the %s was caught and thrown again, so its dump lacks the frames of the first throw",
            take_class_name(thrown));
        Dump dump = take_to_memory(thread, exception);
        free(dump.report);
        dump.report = NULL;
        incident_finish(incident, dump);
    }
    incident_write_uncaught(thread, exception);
}

void dump_on_uncaught(Thread *thread, Handle exception) {
    const Class *thrown = object_class(*exception);
    if (!incident_write_uncaught(thread, exception) && thread->object &&
        is_wanted_if_uncaught(thrown)) {
        dump_after_unwinding(thread, exception);
    }
    /* Its handler and its exit then run out of memory too, and their dumps would bury this one. */
    thread->is_ending_without_memory = thrown == known.OutOfMemoryError;
    if (thread->is_ending_without_memory && !thread->frame) {
        dumps.starved_kernel_id = thread->carrier->kernel_id;
    }
}

/* A program with a handler of its own has chosen what its users and its logs get to see. */
void dump_report_uncaught(Handle exception) {
    AUTO_FREE char *text =
        thread_object_has_handler(current_thread) ? NULL : incident_epilogue(*exception);
    if (text) {
        print_recorded(STANDARD_ERROR, "%s", text);
    }
}
