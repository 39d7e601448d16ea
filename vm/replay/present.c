#include "vm/replay/present.h"

#include "vm/replay/client.h"
#include "vm/replay/plain_client.h"
#include "vm/replay/relay.h"
#include "vm/replay/report.h"
#include "vm/replay/reverse.h"
#include "vm/replay/standing.h"
#include "vm/replay/suspension.h"
#include "vm/replay/timeline.h"
#include "vm/replay/waiting.h"
#include "vm/replay/writes.h"

/* How often a recorder that runs on tells the trailer how far it is; and one whose threads are all
   blocked, which is slow to ask. */
enum { TRAIL_NANOSECONDS = 100 * 1000 * 1000, IDLE_TRAIL_NANOSECONDS = 500 * 1000 * 1000 };
/* Copies are numbered from 1 to this, in turn, so that stale ids name nothing. */
enum { MOST_COPIES = 4095 };

static struct {
    Process *process;
    Process *copy;
    unsigned copies;
    bool is_backward;
    /* Going backward has stopped at an access or a return at that moment. */
    bool has_shown_effect;
    Moment shown_at;
    bool was_live; /* the program has printed its output itself */
    Buffer stratum;
    Process *recorder;
    Position recorded; /* where the recorder stood when it was last located */
    uint64_t next_trail;
} present;

void present_begin(Process *process, bool is_recorder) {
    present.process = process;
    present.recorder = is_recorder ? process : NULL;
    present.was_live = is_recorder;
    present.recorded = is_recorder ? process->position : POSITION_LAST;
}

Process *present_process(void) {
    return present.copy ? present.copy : present.process;
}

Process *present_recorder(void) {
    return present.recorder;
}

Process *present_original(void) {
    return present.process;
}

void present_greet(Process *process) {
    if (client_knows_vitro()) {
        process_begin(process, JDWP_Vitro_Hello);
        process_tell(process);
    }
    if (present.stratum.bytes) {
        jdwp_put_string(process_begin(process, JDWP_VirtualMachine_SetDefaultStratum),
                        buffer_text(&present.stratum));
        process_tell(process);
    }
}

void present_set_stratum(JdwpBytes stratum) {
    buffer_truncate(&present.stratum, 0);
    buffer_append(&present.stratum, stratum.bytes, stratum.length);
    present_greet(present.process);
}

bool present_is_backward(void) {
    return present.is_backward;
}

void present_set_direction(bool backward) {
    present_stop();
    present.is_backward = backward;
}

bool present_is_changed(void) {
    return present.copy;
}

static bool is_recorder(const Process *process) {
    return process == present.recorder;
}

/* A replayer cannot be sent to a place within the VM, so there its instruction has to do. */
static bool is_beyond_record(Position position) {
    Position end = present.recorded;
    end.phase = end.phase == PHASE_IN_VM ? PHASE_ARRIVAL : end.phase;
    return present.recorder && !position_precedes(position, end);
}

bool present_is_at_end(void) {
    return present.process->position.phase == PHASE_END ||
           is_beyond_record(present.process->position);
}

Position present_last_known(void) {
    return present.recorder ? present.recorded : timeline_end();
}

static JdwpError locate(void) {
    JDWP_TRY(process_locate(present.process));
    if (is_recorder(present.process) && timeline_has_begun()) {
        bool is_idle = !position_precedes(present.recorded, present.process->position);
        present.recorded = present.process->position;
        present.next_trail =
            monotonic_nanoseconds() + (is_idle ? IDLE_TRAIL_NANOSECONDS : TRAIL_NANOSECONDS);
        timeline_extend(present.recorded);
    }
    return JDWP_OK;
}

JdwpError present_locate(void) {
    return suspension_lets_history_move() ? JDWP_ERROR_THREAD_NOT_SUSPENDED : locate();
}

static void print_output(void) {
    if (!present.was_live) {
        writes_print_before(present.process->position);
    }
}

/* ---- Replacing the present ---- */

static void drop_copy(void) {
    if (present.copy) {
        relay_finish();
        process_close(present.copy);
        present.copy = NULL;
    }
}

static void switch_to(Process *process) {
    if (process == present.process) {
        return;
    }
    relay_finish();
    standing_withdraw(present.process);
    if (!is_recorder(present.process)) {
        if (present.process->is_located) {
            timeline_keep_if_latest(present.process);
        }
        process_close(present.process);
    }
    present.process = process;
    present.has_shown_effect = false;
    present_greet(process);
    print_output();
}

JdwpError present_go_to(Position target) {
    Process *process = present.recorder;
    if (!is_beyond_record(target)) {
        JDWP_TRY(timeline_reach(target, &process));
    }
    if (!is_recorder(process) && process->position.phase == PHASE_END) {
        timeline_keep(process); /* so that the end has to be reached only once */
    }
    if (position_precedes(target, POSITION_LAST) &&
        moment_precedes(present_last_known().moment, target.moment)) {
        process_close(is_recorder(process) ? NULL : process);
        return JDWP_ERROR_NOT_FOUND;
    }
    drop_copy();
    plain_client_follow_threads(present.process, process);
    switch_to(process);
    timeline_note_visit(process->position);
    return JDWP_OK;
}

JdwpError present_make_copy(void) {
    JDWP_TRY(present_locate());
    Process *copy;
    JDWP_TRY(is_recorder(present.process) ? timeline_reach(present.recorded, &copy)
                                          : process_fork(present.process, &copy));
    relay_finish();
    present.copy = copy;
    present_greet(copy);
    jdwp_put_int(process_begin(copy, BACK_END_OFF_THE_RECORD),
                 (int32_t)(present.copies++ % MOST_COPIES + 1));
    process_tell(copy);
    standing_install(copy);
    return JDWP_OK;
}

/* ---- Going backward ---- */

static JdwpError go_to_earlier_stop(Arena *arena, Finding *finding) {
    JDWP_TRY(locate());
    standing_withdraw(present.process);
    waiting_begin_search(SEARCH_FOR_EVENT, present.process->position.moment.tick,
                         timeline_start().moment.tick);
    JdwpError error = reverse_find_stop(present.process, arena, finding);
    if (error == JDWP_OK && (finding->events.count || client_knows_vitro())) {
        error = present_go_to(finding->events.count ? finding->position : timeline_start());
    }
    waiting_end_search();
    return error;
}

/* Such an event comes when a thread leaves the moment, and shows it still there. */
static bool precedes_its_instruction(const JdwpEvent *event) {
    return event->kind == JDWP_EVENT_FIELD_ACCESS || event->kind == JDWP_EVENT_FIELD_MODIFICATION ||
           event->kind == JDWP_EVENT_METHOD_EXIT ||
           event->kind == JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE;
}

static void move_backward(void) {
    AUTO_RELEASE Arena arena = {0};
    Finding finding;
    JdwpError error = go_to_earlier_stop(&arena, &finding);
    if (error == JDWP_ERROR_CANCELLED) {
        return;
    }
    if (error == JDWP_OK && finding.events.count) {
        VECTOR_EACH (event, &finding.events) {
            present.has_shown_effect |= precedes_its_instruction(event);
        }
        present.shown_at = finding.position.moment;
        report_events(finding.events.items, finding.events.count);
    } else if (!report_start(present.process, error)) {
        present.is_backward = false;
    }
}

/* ---- Going forward ---- */

static void run_forward(void) {
    Process *process = present.process;
    standing_install(process);
    if (!is_recorder(process)) {
        process_start(process, BACK_END_REPORT, present.recorded, 0);
    }
    process_resume(process);
}

/* A step cannot be handed over to the recorder, which would begin it anew from where it stands. */
static void arrive_at_end(void) {
    if (present.recorder) {
        switch_to(present.recorder);
    } else {
        timeline_keep(present.process);
    }
    if (!present.recorder || standing_first(JDWP_EVENT_SINGLE_STEP)) {
        report_end(present.process);
    }
}

static void move_forward(void) {
    if (present.recorder && !is_recorder(present.process) && locate() == JDWP_OK &&
        is_beyond_record(present.process->position)) {
        switch_to(present.recorder);
    }
    if (present.process->position.phase == PHASE_END) {
        report_end(present.process);
    } else {
        run_forward();
    }
}

JdwpError present_outlive_recorder(void) {
    Process *recorder = present.recorder;
    bool was_present = is_recorder(present.process);
    relay_finish();
    waiting_begin_search(SEARCH_FOR_COMMAND, 0, UINT64_MAX);
    timeline_extend(POSITION_LAST);
    Process *last;
    JdwpError error = timeline_reach(POSITION_LAST, &last);
    waiting_end_search();
    JDWP_TRY(error);
    timeline_end_trailing();
    timeline_keep(last);
    present.recorder = NULL;
    present.recorded = POSITION_LAST;
    if (was_present) {
        switch_to(last);
    } else {
        process_close(last);
        process_close(recorder);
    }
    return JDWP_OK;
}

static bool is_news(const JdwpEventSet *set) {
    if (set->events[0].kind == JDWP_EVENT_VM_DEATH) {
        /* A client that knows of histories hears of the end once the recorder has gone. */
        return !client_knows_vitro() && !present.copy;
    }
    if (!present.has_shown_effect || present.copy || set->policy == JDWP_SUSPEND_NONE ||
        !precedes_its_instruction(&set->events[0])) {
        return true;
    }
    present.has_shown_effect = false;
    return locate() != JDWP_OK ||
           moment_precedes(present.shown_at, present.process->position.moment);
}

static bool take_events(void) {
    bool any = false;
    AUTO_RELEASE Arena arena = {0};
    for (JdwpEventSet set; process_take_events(present_process(), &arena, &set); any = true) {
        print_output();
        if (is_news(&set)) {
            report_events(set.events, set.count);
        }
    }
    print_output();
    return any;
}

void present_stop(void) {
    Process *process = present.process;
    if (process->is_running) {
        process_begin(process, BACK_END_INTERRUPT);
        process_tell(process);
    }
    while (take_events(), process->is_running && process_is_alive(process)) {
        waiting_turn(process);
    }
}

/* The recorder stands for a moment, and says how far the trailer may come. */
static void feed_trailer(void) {
    if (is_recorder(present.process) && timeline_has_begun() &&
        monotonic_nanoseconds() >= present.next_trail) {
        present_stop();
        locate();
    }
}

bool present_attend(void) {
    bool has_acted = take_events();
    if (present.copy && !process_is_alive(present.copy)) {
        drop_copy();
        has_acted = true;
    }
    feed_trailer();
    Process *process = present.process;
    if (process->is_running || !suspension_lets_history_move() || !process_is_alive(process)) {
        return has_acted;
    }
    if (is_recorder(process) && !present.is_backward && timeline_lags()) {
        return has_acted;
    }
    drop_copy();
    if (present.is_backward) {
        move_backward();
    } else if (process->has_arrived && !is_recorder(process)) {
        process->has_arrived = false;
        arrive_at_end();
    } else {
        move_forward();
    }
    return true;
}

void present_forget_client(void) {
    present_stop();
    standing_clear_all();
    buffer_free(&present.stratum);
    present.is_backward = false;
    present_go_to(present.recorder ? POSITION_LAST : timeline_start());
    writes_rewind();
    suspension_remove_all();
}
