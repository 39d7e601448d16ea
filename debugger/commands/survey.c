/* Commands that search a whole recorded run, and leave it where it stands. */
#include "debugger/commands/survey.h"

#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/control/travel.h"
#include "debugger/support/interrupt.h"
#include "debugger/support/pattern.h"

/* To show an object that does not exist now, or the program's call that made the JDK write, vdb
   goes to the time of the write. Each such visit costs about as much as a reverse step. */
enum { MOST_VISITS = 100 };

void do_info_output(Shell *shell, const char *arguments, cJSON *result) {
    const regex_t *regex = regex_in_scratch(*arguments ? arguments : "^");
    PastLines lines = history_output(travel_debuggee(&shell->session));
    cJSON *list = put_list(result, "lines");
    VECTOR_EACH (line, &lines) {
        if (regex_matches(regex, line->text)) {
            cJSON *entry = append_object(list);
            put_integer(entry, "number", line - lines.items + 1);
            put_string(entry, "time", line->time);
            put_string(entry, "stream", line->is_error ? "stderr" : "stdout");
            cJSON_AddItemToObjectCS(entry, "text", json_utf8(line->text, strlen(line->text)));
        }
    }
}

static void free_table(void *table) {
    table_free(table);
}

/* `known` holds the THREADs that have been described. One that does not exist now has no name. */
static void put_thread(cJSON *into, Session *session, ObjectHandle thread, Table *known) {
    const cJSON *before = table_get(known, thread);
    if (before) {
        cJSON_AddItemToObjectCS(into, "thread", cJSON_Duplicate(before, true));
        return;
    }
    cJSON *described = put_object(into, "thread");
    if (!TRY(describe_thread(described, session, thread))) {
        put_string(described, "name", "");
    }
    table_put(known, thread, described);
}

static void describe_write(cJSON *into, Debuggee *debuggee, const Breakpoint *wish,
                           CodeLocation place, const JdwpEvent *write) {
    describe_location(put_object(into, "place"), place);
    if (wish->field_name && write->object.bits) {
        describe_object(put_object(into, "object"), debuggee, write->object.bits);
    }
    value_describe(put_object(into, "old"), debuggee, datum_from_wire(write->old_value), NULL,
                   BRIEF);
    value_describe(put_object(into, "value"), debuggee, datum_from_wire(write->value), NULL, BRIEF);
}

/* Neighbouring writes mostly share their thread and object, so those are asked about only once. */
static bool can_be_shown_now(Debuggee *debuggee, const JdwpEvent *write,
                             const JdwpEvent *previous) {
    Datum value = datum_from_wire(write->value);
    ObjectHandle objects[] = {write->thread != previous->thread ? write->thread : 0,
                              write->object.bits != previous->object.bits ? write->object.bits : 0,
                              value.type == TYPE_REFERENCE ? value.object : 0};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        if (objects[i] && !history_has_object(debuggee, objects[i])) {
            return false;
        }
    }
    return true;
}

static void list_writes(cJSON *list, Session *session, const Breakpoint *wish, PastEvents writes,
                        int *visits) {
    Debuggee *debuggee = session->debuggee;
    const JdwpEvent *previous = &(JdwpEvent){0};
    Table *threads = scratch_own(SCRATCH_NEW(Table), free_table);
    VECTOR_EACH (write, &writes) {
        interrupt_check();
        ScratchScope scope = scratch_open();
        CodeLocation place = location_from_wire(debuggee, write->event.location);
        bool is_in_jdk = place.method->owner->is_library;
        if (*visits < MOST_VISITS &&
            (is_in_jdk || !can_be_shown_now(debuggee, &write->event, previous))) {
            travel_prepare(session, false);
            ++*visits;
            history_go_to(debuggee, write->time);
            place =
                is_in_jdk ? thread_program_frame(debuggee, write->event.thread).location : place;
        }
        cJSON *entry = append_object(list);
        put_string(entry, "time", write->time);
        put_thread(entry, session, write->event.thread, threads);
        describe_write(entry, debuggee, wish, place, &write->event);
        previous = &write->event;
        scratch_close(scope);
    }
}

void do_info_writes(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    Debuggee *debuggee = travel_debuggee(session);
    Breakpoint wish = {.kind = BREAK_WRITE, .text = arguments};
    take_watched(session, arguments, &wish);
    if (!wish.field_name && !wish.watched.object) {
        fail_at(
            arguments,
            "Expected a field or an element. For a local, use \"watch\" and \"reverse-continue\".");
    }
    const char *time = history_position(debuggee).time;
    PastEvents writes = {0};
    put_string(result, "expression", arguments);
    put_integer(result, "total", travel_survey_writes(session, &wish, &writes));
    int visits = 0;
    bool finished = TRY(list_writes(put_list(result, "writes"), session, &wish, writes, &visits));
    Failure failure = *last_failure();
    if (visits > 0) {
        interrupt_clear();
        history_go_to(debuggee, time);
    }
    if (!finished) {
        fail_again(&failure);
    }
}

static void list_messages(cJSON *result, Session *session, Breakpoint *dprintf) {
    PastEvents messages = {0};
    put_integer(result, "total", travel_survey_messages(session, dprintf, &messages));
    cJSON *list = put_list(result, "lines");
    VECTOR_EACH (message, &messages) {
        const JdwpEvent *event = &message->event;
        if (event->kind == JDWP_EVENT_MESSAGE && event->flag != JDWP_MESSAGE_HELD) {
            cJSON *entry = append_object(list);
            put_string(entry, "time", message->time);
            cJSON_AddItemToObjectCS(entry, "text",
                                    json_utf8(event->text.bytes, event->text.length));
        }
    }
}

/* Before the first run there is no need: it will print them as it goes. */
void survey_list_messages(cJSON *result, Shell *shell, Breakpoint *dprintf) {
    Session *session = &shell->session;
    if (!session->debuggee || !session->debuggee->has_history || session->runs_in_background ||
        (shell->resumptions == 0 && history_position(session->debuggee).is_start)) {
        return;
    }
    if (!TRY(list_messages(result, session, dprintf))) {
        session_notify(session, "Dprintf %d will print only as the program goes forward. %s",
                       dprintf->number, last_failure()->message);
    }
}
