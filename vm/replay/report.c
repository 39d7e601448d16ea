#include "vm/replay/report.h"

#include "vm/replay/client.h"
#include "vm/replay/plain_client.h"
#include "vm/replay/relay.h"
#include "vm/replay/standing.h"
#include "vm/replay/suspension.h"

static void deliver(JdwpSuspendPolicy policy, const JdwpEvent *events, size_t count) {
    if (policy != JDWP_SUSPEND_NONE && !relay_borrow_suspension()) {
        suspension_add_for_event(policy, events[0].thread);
    }
    client_send_events(policy, events, count);
}

static JdwpSuspendPolicy policy_of(const JdwpEvent *event) {
    if (event->kind == JDWP_EVENT_REDEFINITION ||
        (event->kind == JDWP_EVENT_MESSAGE && event->flag == JDWP_MESSAGE_FAILED)) {
        return JDWP_SUSPEND_ALL;
    }
    const Standing *request = standing_find(event->request);
    bool has_no_thread = !event->thread && event->kind != JDWP_EVENT_VM_DEATH;
    return request && !has_no_thread ? request->policy : JDWP_SUSPEND_NONE;
}

void report_events(const JdwpEvent *events, size_t count) {
    AUTO_FREE JdwpEvent *wanted = allocate_zeroed(count * sizeof *wanted);
    size_t wanted_count = 0;
    JdwpSuspendPolicy policy = JDWP_SUSPEND_NONE;
    for (const JdwpEvent *event = events; event < events + count; event++) {
        if ((!event->request || standing_find(event->request)) && plain_client_admits(event)) {
            wanted[wanted_count++] = *event;
            policy = LARGER(policy, policy_of(event));
        }
    }
    if (wanted_count) {
        deliver(policy, wanted, wanted_count);
        standing_expire(wanted, wanted_count);
    }
}

void report_vm_start(JdwpId thread) {
    deliver(JDWP_SUSPEND_ALL, &(JdwpEvent){.kind = JDWP_EVENT_VM_START, .thread = thread}, 1);
}

static void send_edge(Process *present, uint8_t edge, const char *note) {
    JdwpEvent event = {.kind = JDWP_EVENT_HISTORY_EDGE,
                       .thread = present->thread,
                       .location = process_frame_location(present, present->thread, 0),
                       .flag = edge,
                       .number = present->ending.status,
                       .text = text_bytes(note ? note : "")};
    deliver(JDWP_SUSPEND_ALL, &event, 1);
}

static bool repeat_stop(Process *present) {
    JdwpEvent event;
    bool can_repeat = plain_client_find_stop(present, &event);
    if (can_repeat) {
        report_events(&event, 1);
    }
    return can_repeat;
}

bool report_start(Process *present, JdwpError error) {
    AUTO_FREE char *note =
        error ? format_string("Going backward has failed: %s.", jdwp_error_text(error)) : NULL;
    if (client_knows_vitro()) {
        send_edge(present, JDWP_EDGE_START, note);
        return true;
    }
    plain_client_tell_user(note ? note : "There is nothing earlier to stop at.");
    return repeat_stop(present);
}

void report_end(Process *present) {
    bool is_over = present->position.phase == PHASE_END;
    bool has_exited = is_over && present->ending.has_exited;
    const char *note = is_over && !has_exited ? present->ending.note : NULL;
    if (client_knows_vitro()) {
        send_edge(present, has_exited ? JDWP_EDGE_EXIT : JDWP_EDGE_END, note);
    } else if (!is_over) {
        repeat_stop(present);
    } else {
        if (note) {
            plain_client_tell_user(note);
        }
        client_send_events(JDWP_SUSPEND_NONE, &(JdwpEvent){.kind = JDWP_EVENT_VM_DEATH}, 1);
        client_dismiss();
    }
}
