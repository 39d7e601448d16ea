#include "vm/replay/plain_client.h"

#include <stdio.h>

#include "vm/replay/client.h"
#include "vm/replay/standing.h"

static JdwpEvent last_stop;
/* The class preparations that have been reported, by a hash of the class and the request. */
static Table preparations;

static bool bytes_are(JdwpBytes bytes, const char *text) {
    return bytes.length == strlen(text) && memcmp(bytes.bytes, text, bytes.length) == 0;
}

bool plain_client_reads_switch(JdwpBytes text, bool *backward) {
    *backward = bytes_are(text, "vitro:backward");
    return !client_knows_vitro() && (*backward || bytes_are(text, "vitro:forward"));
}

void plain_client_tell_user(const char *text) {
    fprintf(stderr, "vitro: %s\n", text);
}

static bool is_first_preparation(const JdwpEvent *event) {
    uint64_t pair[] = {event->class_id, (uint64_t)event->request};
    uint64_t key = hash_bytes(pair, sizeof pair) | 1;
    bool is_first = !table_get(&preparations, key);
    table_put(&preparations, key, &preparations);
    return is_first;
}

bool plain_client_admits(const JdwpEvent *event) {
    if (client_knows_vitro()) {
        return true;
    }
    const Standing *request = standing_find(event->request);
    if (event->location.class_id && request && request->policy != JDWP_SUSPEND_NONE) {
        last_stop = *event;
    }
    /* A class that is unloaded comes back when the client does. */
    return event->kind != JDWP_EVENT_CLASS_UNLOAD &&
           (event->kind != JDWP_EVENT_CLASS_PREPARE || is_first_preparation(event));
}

/* ---- Threads ---- */

static Table living_threads(Process *process) {
    AUTO_RELEASE Arena arena = {0};
    Table threads = {0};
    process_begin(process, JDWP_VirtualMachine_AllThreads);
    JdwpPacket reply = process_ask(process, &arena);
    for (size_t left = jdwp_read_count(&reply.body); left; left--) {
        table_put(&threads, jdwp_read_id(&reply.body), process);
    }
    return threads;
}

static void report_missing(const Table *threads, const Table *others, JdwpEventKind kind) {
    AUTO_RELEASE Arena arena = {0};
    Standings requests = standing_list(&arena);
    VECTOR_EACH (request, &requests) {
        const JdwpModifier *only = standing_modifier(*request, JDWP_MODIFIER_THREAD_ONLY);
        TABLE_EACH (entry, threads) {
            if ((*request)->kind == kind && !table_get(others, entry->key) &&
                (!only || only->thread == entry->key)) {
                JdwpEvent event = {.kind = kind, .request = (*request)->id, .thread = entry->key};
                client_send_events(JDWP_SUSPEND_NONE, &event, 1);
            }
        }
    }
}

void plain_client_follow_threads(Process *before, Process *after) {
    if (client_knows_vitro() ||
        (!standing_first(JDWP_EVENT_THREAD_START) && !standing_first(JDWP_EVENT_THREAD_DEATH))) {
        return;
    }
    Table earlier = living_threads(before);
    Table later = living_threads(after);
    report_missing(&earlier, &later, JDWP_EVENT_THREAD_DEATH);
    report_missing(&later, &earlier, JDWP_EVENT_THREAD_START);
    table_free(&earlier);
    table_free(&later);
}

/* ---- Stopping without a reason ---- */

bool plain_client_find_stop(Process *present, JdwpEvent *event) {
    const Standing *step = standing_first(JDWP_EVENT_SINGLE_STEP);
    if (step) {
        JdwpId thread = standing_modifier(step, JDWP_MODIFIER_STEP)->thread;
        *event = (JdwpEvent){.kind = JDWP_EVENT_SINGLE_STEP,
                             .request = step->id,
                             .thread = thread,
                             .location = process_frame_location(present, thread, 0)};
        return event->location.class_id;
    }
    if (standing_find(last_stop.request)) {
        *event = last_stop;
        return true;
    }
    /* The last stop was a step's, whose request is gone. Any breakpoint will do. */
    const Standing *breakpoint = standing_first(JDWP_EVENT_BREAKPOINT);
    *event = (JdwpEvent){.kind = JDWP_EVENT_BREAKPOINT,
                         .request = breakpoint ? breakpoint->id : 0,
                         .thread = last_stop.thread,
                         .location = last_stop.location};
    return breakpoint && last_stop.thread;
}

void plain_client_forget(void) {
    last_stop = (JdwpEvent){0};
    table_free(&preparations);
}
