/* The command set VitroHistory. */
#include "vm/replay/commands.h"
#include "vm/replay/present.h"
#include "vm/replay/scan.h"
#include "vm/replay/script.h"
#include "vm/replay/standing.h"
#include "vm/replay/timeline.h"
#include "vm/replay/waiting.h"
#include "vm/replay/writes.h"

static Position now(void) {
    return present_original()->position;
}

static void put_time(Buffer *out, Position position) {
    AUTO_FREE char *text = position_text(position);
    jdwp_put_string(out, text);
}

static JdwpError refuse(Question *question, JdwpError error, const char *why) {
    jdwp_put_string(question->out, why);
    return error;
}

JdwpError answer_VitroHistory_Now(Question *question) {
    JDWP_TRY(present_locate());
    timeline_note_visit(now());
    put_time(question->out, now());
    jdwp_put_id(question->out, present_original()->thread);
    bool is_at_start = !position_precedes(timeline_start(), now());
    jdwp_put_byte(question->out, (present_recorder() ? JDWP_HISTORY_LIVE : 0) |
                                     (is_at_start ? JDWP_HISTORY_AT_START : 0) |
                                     (present_is_at_end() ? JDWP_HISTORY_AT_END : 0) |
                                     (present_is_changed() ? JDWP_HISTORY_CHANGED : 0) |
                                     (present_is_backward() ? JDWP_HISTORY_BACKWARD : 0));
    return JDWP_OK;
}

JdwpError answer_VitroHistory_Direction(Question *question) {
    present_set_direction(jdwp_read_byte(&question->in));
    return JDWP_OK;
}

/* Runs `work` as a search from the history's start towards `goal`. */
static JdwpError search_towards(Position goal, JdwpError (*work)(Question *, Position),
                                Question *question) {
    Position end = present_last_known();
    waiting_begin_search(SEARCH_FOR_COMMAND, timeline_start().moment.tick,
                         SMALLER(goal.moment.tick, end.moment.tick));
    JdwpError error = work(question, goal);
    waiting_end_search();
    return error;
}

static JdwpError go_to(Question *question, Position target) {
    JdwpError error = present_go_to(target);
    return error == JDWP_ERROR_NOT_FOUND
               ? refuse(question, error, "the history ends before that time")
               : error;
}

JdwpError answer_VitroHistory_Goto(Question *question) {
    JDWP_TRY(present_locate());
    const char *text = jdwp_read_string(&question->in, question->arena);
    Position target = POSITION_LAST;
    if (same_text(text, "start")) {
        target = timeline_start();
    } else if (!same_text(text, "end") && !position_parse(text, &target)) {
        return refuse(question, JDWP_ERROR_ILLEGAL_ARGUMENT, "that is not a time");
    }
    return search_towards(target, go_to, question);
}

static JdwpError go_to_birth(Question *question, Position latest) {
    AUTO_BUFFER Buffer script = {0};
    size_t start = script_begin(&script, BACK_END_TRACE);
    jdwp_put_id(&script, 0); /* no thread, heights or patterns */
    jdwp_put_int(&script, 0);
    jdwp_put_int(&script, 0);
    jdwp_put_int(&script, 0);
    jdwp_put_id(&script, jdwp_read_id(&question->in));
    jdwp_end_packet(&script, start);
    Scan scan = scan_begin(&script, latest, SCAN_NEAR);
    const Hit *birth = scan_previous(&scan);
    JDWP_TRY(scan.error);
    return birth ? present_go_to((Position){birth->position.moment})
                 : refuse(question, JDWP_ERROR_NOT_FOUND, "it is older than the history");
}

JdwpError answer_VitroHistory_Origin(Question *question) {
    JDWP_TRY(present_locate());
    JdwpReader request = question->in;
    uint64_t tick = back_end_tick_of_birth(jdwp_read_id(&request));
    if (tick > now().moment.tick) {
        return refuse(question, JDWP_ERROR_NOT_FOUND, "the program has not created it by now");
    }
    Position latest = tick < now().moment.tick ? position_at_tick(tick + 1) : now();
    return search_towards(latest, go_to_birth, question);
}

static void put_survey(Buffer *out, const Notes *notes) {
    jdwp_put_long(out, notes->total);
    jdwp_put_int(out, (int32_t)notes->hits.count);
    VECTOR_EACH (hit, &notes->hits) {
        put_time(out, hit->position);
        buffer_append(out, hit->events.next, jdwp_remaining(&hit->events));
    }
}

static JdwpError survey(Question *question, Position end) {
    const Standing *request = standing_find(jdwp_read_int(&question->in));
    int32_t limit = jdwp_read_int(&question->in);
    if (!request || limit <= 0) {
        return request ? JDWP_ERROR_INVALID_COUNT : JDWP_ERROR_NOT_FOUND;
    }
    AUTO_BUFFER Buffer script = {0};
    standing_put_for_scan(&script, request);
    Process *scanner;
    JDWP_TRY(timeline_reach(timeline_start(), &scanner));
    Notes notes;
    JdwpError error = scan_run(scanner, &script, end, -limit, question->arena, &notes);
    process_close(scanner);
    JDWP_TRY(error);
    put_survey(question->out, &notes);
    return JDWP_OK;
}

JdwpError answer_VitroHistory_Survey(Question *question) {
    JDWP_TRY(present_locate());
    return search_towards(present_last_known(), survey, question);
}

static JdwpError list_output(Question *question, Position end) {
    Process *last;
    JDWP_TRY(timeline_reach(end, &last));
    timeline_keep(last);
    process_close(last);
    writes_list(question->out);
    return JDWP_OK;
}

JdwpError answer_VitroHistory_Output(Question *question) {
    JDWP_TRY(present_locate());
    return search_towards(present_last_known(), list_output, question);
}
