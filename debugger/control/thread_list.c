/* The session's threads: listing them, numbering them, and finding the one that the user names. */
#include <ctype.h>
#include <stdlib.h>

#include "debugger/control/running.h"
#include "debugger/control/session.h"
#include "debugger/mirror/debuggee.h"
#include "debugger/support/words.h"

/* Zero if it has none yet. */
static size_t number_of_thread(const Session *session, ObjectHandle thread) {
    return thread ? (uintptr_t)table_get(&session->thread_numbers, thread) : 0;
}

size_t session_thread_number(Session *session, ObjectHandle thread) {
    if (thread && !number_of_thread(session, thread)) {
        VECTOR_PUSH(&session->threads, thread);
        table_put(&session->thread_numbers, thread, (void *)(uintptr_t)session->threads.count);
    }
    return number_of_thread(session, thread);
}

typedef VECTOR(ThreadSummary *) Newcomers;

static int compare_serials(const void *a, const void *b) {
    int64_t first = (*(ThreadSummary *const *)a)->serial;
    int64_t second = (*(ThreadSummary *const *)b)->serial;
    return (first > second) - (first < second);
}

/* For other VMs, and older dumps. */
static void read_serials(Debuggee *debuggee, Newcomers newcomers) {
    const FieldMirror *serial = thread_field(debuggee, "tid");
    for (size_t i = 0; serial && i < newcomers.count; i++) {
        object_field_ahead(debuggee, newcomers.items[i]->thread, serial);
    }
    for (size_t i = 0; serial && i < newcomers.count; i++) {
        ThreadSummary *summary = newcomers.items[i];
        summary->serial = INT64_MAX;
        TRY(summary->serial = object_read(debuggee, summary->thread, serial).integer);
    }
}

/* VMs list their threads in any order. They are numbered in the order of their creation. */
static void number_newcomers(Session *session, const AllStacks *all) {
    Newcomers newcomers = {0};
    VECTOR_EACH (summary, &all->threads) {
        if (!number_of_thread(session, summary->thread)) {
            SCRATCH_PUSH(&newcomers, summary);
        }
    }
    if (newcomers.count == 0) {
        return;
    }
    if (!newcomers.items[0]->serial) {
        read_serials(session->debuggee, newcomers);
    }
    qsort(newcomers.items, newcomers.count, sizeof(ThreadSummary *), compare_serials);
    VECTOR_EACH (newcomer, &newcomers) {
        session_thread_number(session, (*newcomer)->thread);
    }
}

static AllStacks in_order(Session *session, AllStacks all) {
    number_newcomers(session, &all);
    const ThreadSummary **by_number =
        SCRATCH_ARRAY(const ThreadSummary *, session->threads.count + 1);
    VECTOR_EACH (summary, &all.threads) {
        by_number[number_of_thread(session, summary->thread)] = summary;
    }
    AllStacks ordered = {.stacks = all.stacks};
    for (size_t number = 1; number <= session->threads.count; number++) {
        if (by_number[number]) {
            SCRATCH_PUSH(&ordered.threads, *by_number[number]);
        }
    }
    return ordered;
}

/* Another VM lists virtual threads only if it was started so. Those that vdb has met at events are
   added here, and in_order drops the repeats. */
static AllStacks list_by_standard_jdwp(Session *session) {
    Debuggee *debuggee = session->debuggee;
    AllStacks all = {0};
    JdwpReader reply = request_plain(debuggee, JDWP_VirtualMachine_AllThreads);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        SCRATCH_PUSH(&all.threads, (ThreadSummary){.thread = jdwp_read_id(&reply)});
    }
    if (debuggee_has_virtual_threads(debuggee)) {
        ThreadList met = {.items = session->threads.items, .count = session->threads.count};
        threads_ask_ahead(debuggee, met, JDWP_ThreadReference_Status);
        VECTOR_EACH (thread, &met) {
            if (thread_is_alive(debuggee, *thread)) {
                SCRATCH_PUSH(&all.threads, (ThreadSummary){.thread = *thread});
            }
        }
    }
    return all;
}

static AllStacks survey(Session *session, bool with_stacks, uint32_t most_alike) {
    if (session->others_run) {
        running_hold(session);
    }
    Debuggee *debuggee = session_debuggee(session);
    return in_order(session, debuggee->is_vitro
                                 ? threads_ask_vitro(debuggee, with_stacks, most_alike)
                                 : list_by_standard_jdwp(session));
}

ThreadList session_threads(Session *session) {
    return threads_of_summaries(survey(session, false, USUAL_THREADS_ALIKE));
}

ThreadList session_every_thread(Session *session) {
    return threads_of_summaries(survey(session, false, EVERY_THREAD));
}

AllStacks session_thread_summaries(Session *session, bool with_stacks, uint32_t most_alike) {
    AllStacks all = survey(session, with_stacks, most_alike);
    return session->debuggee->is_vitro
               ? all
               : threads_ask_each(session->debuggee, threads_of_summaries(all), with_stacks);
}

static ObjectHandle thread_numbered(Session *session, const char *typed) {
    ThreadList threads = session_threads(session);
    VECTOR_EACH (thread, &threads) {
        if (same_text(typed, scratch_format("%zu", number_of_thread(session, *thread)))) {
            return *thread;
        }
    }
    return 0;
}

/* The VM is told to forget the others again, since it would list every thread that vdb knows. */
static ObjectHandle find_among_unlisted(Session *session, const char *typed) {
    AllStacks all = threads_ask_vitro(session->debuggee, false, EVERY_THREAD);
    ObjectHandle found = 0;
    ThreadList others = {0};
    VECTOR_EACH (summary, &all.threads) {
        if (!found && same_text(typed, summary->name)) {
            found = summary->thread;
            session_thread_number(session, found);
        } else if (!number_of_thread(session, summary->thread)) {
            SCRATCH_PUSH(&others, summary->thread);
        }
    }
    threads_dispose(session->debuggee, others);
    return found;
}

static ObjectHandle thread_named(Session *session, const char *typed, WordList *names) {
    AllStacks all = session_thread_summaries(session, false, USUAL_THREADS_ALIKE);
    bool is_complete = true;
    VECTOR_EACH (summary, &all.threads) {
        if (same_text(typed, summary->name)) {
            return summary->thread;
        }
        SCRATCH_PUSH(names, summary->name);
        is_complete &= !summary->unlisted;
    }
    return is_complete ? 0 : find_among_unlisted(session, typed);
}

ObjectHandle session_take_thread(Session *session, const char **cursor) {
    const char *place = *cursor;
    const char *typed = take_argument(cursor);
    WordList names = {0};
    ObjectHandle thread = isdigit((unsigned char)*place) ? thread_numbered(session, typed)
                                                         : thread_named(session, typed, &names);
    if (!thread) {
        fail_at(place, "There is no thread \"%s\"; \"info threads\" lists them.%s", typed,
                suggestion(typed, names));
    }
    return thread;
}
