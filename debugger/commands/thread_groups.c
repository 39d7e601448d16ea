/* `info threads`, which lists threads with equal stacks together. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/control/held.h"
#include "debugger/control/own_code.h"
#include "debugger/mirror/stacks.h"

typedef struct ThreadGroup {
    const ThreadSummary *first;
    cJSON *numbers;
    cJSON *unlisted;      /* how many more members there are, which have no numbers */
    cJSON *frame;         /* NULL if it has none */
    cJSON *program_frame; /* NULL if that is the innermost */
} ThreadGroup;

typedef struct Listing {
    Session *session;
    AllStacks all;
    cJSON *groups;
    ThreadGroup *shared; /* by stack, state and whether they are virtual */
} Listing;

enum { KNOWN_STATES = JDWP_THREAD_WAIT + 1 };

static const char *state_name(int32_t status) {
    static const char *const names[] = {"ended", "running", "sleeping", "blocked", "waiting"};
    return (uint32_t)status < KNOWN_STATES ? names[status] : "new";
}

/* Every kind of waiting ends in these, so they tell nothing. */
static bool is_waiting_machinery(CodeLocation location) {
    const char *class = location.method->owner->name;
    return same_text(class, "jdk.internal.misc.Unsafe") || same_text(class, "java.lang.Object") ||
           same_text(class, "jdk.internal.vm.Continuation") ||
           same_text(class, "java.lang.VirtualThread") || starts_with(class, "java.lang.System$") ||
           starts_with(class, "java.util.concurrent.locks.") ||
           (same_text(class, "java.util.concurrent.ForkJoinPool") &&
            strstr(location.method->name, "anagedBlock"));
}

/* The program's own, or else the innermost that tells what the thread waits for. */
static StackFrame telling_frame(Session *session, ObjectHandle thread, LocationList frames) {
    StackFrame frame = session_own_frame(session, thread);
    while (is_waiting_machinery(frame.location) && frame.index + 1 < frames.count) {
        frame.location = frames.items[++frame.index];
    }
    return frame;
}

static void describe_frames(ThreadGroup *group, cJSON *entry, Session *session,
                            LocationList frames) {
    StackFrame telling = telling_frame(session, group->first->thread, frames);
    group->frame = put_object(entry, "frame");
    describe_frame(group->frame, &(StackFrame){.location = frames.items[0]});
    if (telling.index == 0) {
        return;
    }
    group->program_frame = put_object(entry, "program_frame");
    describe_frame(group->program_frame, &telling);
    if (telling.index <= frames.count &&
        session_origin(session, telling.location.method->owner) != ORIGIN_JDK) {
        const MethodMirror *called = frames.items[telling.index - 1].method;
        put_string(entry, "calls",
                   scratch_format("%s.%s", class_simple_name(called->owner), called->name));
    }
}

static ThreadGroup begin_group(const Listing *listing, const ThreadSummary *first) {
    cJSON *entry = append_object(listing->groups);
    ThreadGroup group = {first, put_list(entry, "numbers"),
                         cJSON_AddNumberToObject(entry, "unlisted", 0)};
    put_flag(entry, "virtual", first->is_virtual);
    put_string(entry, "name", first->name);
    put_string(entry, "state", state_name(first->status));
    put_flag(entry, "selected", first->thread == listing->session->thread);
    put_flag(entry, "held", held_contains(listing->session, first->thread));
    if (first->stack >= 0 && listing->all.stacks.items[first->stack].count > 0) {
        TRY(describe_frames(&group, entry, listing->session,
                            listing->all.stacks.items[first->stack]));
    }
    return group;
}

static void describe_member(cJSON *entry, const Session *session, const ThreadSummary *summary,
                            size_t number, const ThreadGroup *group) {
    put_integer(entry, "number", (int64_t)number);
    put_string(entry, "name", summary->name);
    put_integer(entry, "id", (int64_t)summary->thread);
    put_flag(entry, "virtual", summary->is_virtual);
    put_string(entry, "state", state_name(summary->status));
    put_flag(entry, "selected", summary->thread == session->thread);
    cJSON_AddItemToObject(entry, "frame", cJSON_Duplicate(group->frame, true));
    cJSON_AddItemToObject(entry, "program_frame", cJSON_Duplicate(group->program_frame, true));
}

static bool stands_alone(const Listing *listing, const ThreadSummary *summary) {
    return held_contains(listing->session, summary->thread) ||
           summary->thread == listing->session->thread || summary->stack < 0 ||
           (uint32_t)summary->status >= KNOWN_STATES ||
           listing->all.stacks.items[summary->stack].count == 0;
}

static ThreadGroup *shared_group(const Listing *listing, const ThreadSummary *summary) {
    size_t kind = (size_t)summary->stack * KNOWN_STATES + (size_t)summary->status;
    return &listing->shared[kind * 2 + summary->is_virtual];
}

/* They are counted with the threads like them, if any of those shares a line. */
static void count_unlisted(const Listing *listing, const ThreadSummary *summary, ThreadGroup *own) {
    bool can_share = summary->stack >= 0 && (uint32_t)summary->status < KNOWN_STATES;
    ThreadGroup *group =
        can_share && shared_group(listing, summary)->first ? shared_group(listing, summary) : own;
    cJSON_SetNumberValue(group->unlisted, group->unlisted->valuedouble + summary->unlisted);
}

void do_info_threads(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    bool lists_each = take_keyword(&arguments, "all") || take_keyword(&arguments, "-all");
    expect_end(arguments);
    cJSON *members = put_list(result, "threads");
    Listing listing = {
        session,
        session_thread_summaries(session, true, lists_each ? EVERY_THREAD : USUAL_THREADS_ALIKE),
        put_list(result, "groups")};
    listing.shared = SCRATCH_ARRAY(ThreadGroup, (listing.all.stacks.count + 1) * KNOWN_STATES * 2);
    VECTOR_EACH (summary, &listing.all.threads) {
        size_t number = session_thread_number(session, summary->thread);
        ThreadGroup own = {0};
        ThreadGroup *group =
            lists_each || stands_alone(&listing, summary) ? &own : shared_group(&listing, summary);
        if (!group->first) {
            *group = begin_group(&listing, summary);
        }
        cJSON_AddItemToArray(group->numbers, cJSON_CreateNumber((double)number));
        count_unlisted(&listing, summary, group);
        if (shell->view.json) {
            describe_member(append_object(members), session, summary, number, group);
        }
    }
}
