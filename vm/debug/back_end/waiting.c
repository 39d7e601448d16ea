#include "vm/debug/back_end/waiting.h"

#include "vm/debug/back_end.h"
#include "vm/debug/back_end/trace.h"
#include "vm/debug/connection.h"
#include "vm/debug/ids.h"
#include "vm/debug/placed.h"
#include "vm/heap/births.h"
#include "vm/heap/hooks.h"

typedef struct Waiting {
    BackEndCommand code;
    Buffer body; /* starts with the request's id */
    int32_t request;
    JdwpId awaited; /* 0 for a condition that only waits for its request */
} Waiting;

/* In the order of arrival, so a request comes before its conditions. Guarded by the debugger's
   lock, which also keeps the server's thread inside while it changes them. */
static VECTOR(Waiting) waiting;
static _Atomic bool awaits_class;

static bool is_waiting(int32_t request) {
    VECTOR_EACH (entry, &waiting) {
        if (entry->request == request && entry->code == BACK_END_SET_REQUEST) {
            return true;
        }
    }
    return false;
}

static JdwpError set_request(Command *command) {
    TargetRequest request = {.id = jdwp_read_int(&command->in)};
    JDWP_TRY(command_read_request(command, &request));
    JdwpId local_method = jdwp_remaining(&command->in) ? jdwp_read_id(&command->in) : 0;
    VECTOR_EACH (modifier, &request.modifiers) {
        if (modifier->kind == JDWP_MODIFIER_LOCAL_ONLY) {
            modifier->location.method = local_method;
        }
    }
    if (request.kind == JDWP_EVENT_PROGRESS) {
        command->session->progress_request = request.id;
        return JDWP_OK;
    }
    return requests_find(request.id) ? JDWP_OK : requests_add(&command->call, &request);
}

static JdwpError place_condition(Command *command) {
    int32_t request = jdwp_read_int(&command->in);
    JdwpLocation location = jdwp_read_location(&command->in);
    return placed_add_at(&command->call, request, location, jdwp_read_bytes(&command->in));
}

/* Sets `ids_missed` if it is for want of a class or an object that it fails. */
static JdwpError try_command(Command *command, BackEndCommand code) {
    ids_missed = 0;
    return code == BACK_END_SET_REQUEST ? set_request(command) : place_condition(command);
}

static bool must_wait(const Waiting *entry, JdwpError error) {
    return error != JDWP_OK && (entry->awaited || (entry->code == BACK_END_PLACE_CONDITION &&
                                                   is_waiting(entry->request)));
}

void waiting_update_alarm(void) {
    uint64_t first = trace_awaited_birth();
    bool has_class = false;
    VECTOR_EACH (entry, &waiting) {
        if (ids_is_class(entry->awaited)) {
            has_class = true;
        } else if (!birth_has_happened(entry->awaited)) {
            first = SMALLER(first, entry->awaited);
        }
    }
    awaits_class = has_class;
    births.alarm = first > births.last ? first - 1 : UINT64_MAX;
}

static JdwpError serve_or_keep(Command *command, BackEndCommand code) {
    JdwpReader body = command->in;
    JdwpError error = try_command(command, code);
    Waiting entry = {.code = code,
                     .request = jdwp_read_int(&(JdwpReader){body.next, body.end}),
                     .awaited = ids_missed};
    if (!must_wait(&entry, error)) {
        return error;
    }
    buffer_append(&entry.body, body.next, jdwp_remaining(&body));
    VECTOR_PUSH(&waiting, entry);
    waiting_update_alarm();
    return JDWP_OK;
}

static bool still_waits(Waiting *entry) {
    AUTO_RELEASE Arena arena = {0};
    Command command = {.call.arena = &arena,
                       .session = &(Session){.knows_vitro = true},
                       .in = jdwp_reader(entry->body.bytes, entry->body.length)};
    JdwpError error = try_command(&command, entry->code);
    buffer_free(&command.call.detail);
    entry->awaited = ids_missed;
    return must_wait(entry, error);
}

/* Ends the wait of the entries for which `is_over` holds. An entry that has ended is marked before
   the next is looked at, since a condition asks whether its request still waits. */
static void sift(bool (*is_over)(Waiting *entry, const void *argument), const void *argument) {
    size_t kept = 0;
    VECTOR_EACH (entry, &waiting) {
        Waiting ended = *entry;
        if (is_over(entry, argument)) {
            entry->request = 0;
            buffer_free(&ended.body);
        }
    }
    VECTOR_EACH (entry, &waiting) {
        if (entry->request) {
            waiting.items[kept++] = *entry;
        }
    }
    waiting.count = kept;
    waiting_update_alarm();
}

/* `class` is the one that has come, or NULL after a birth. */
static bool is_served_now(Waiting *entry, const void *class) {
    bool is_worth_trying = ids_is_class(entry->awaited) ? class && ids_names(entry->awaited, class)
                                                        : birth_has_happened(entry->awaited);
    return is_worth_trying && !still_waits(entry);
}

static void retry(Thread *thread, const Class *class) {
    debug_lock(thread);
    sift(is_served_now, class);
    debug_unlock(thread);
}

void waiting_on_class(Thread *thread, const Class *class) {
    if (awaits_class) {
        retry(thread, class);
    }
}

void debug_on_birth(Thread *thread) {
    trace_on_birth(thread);
    retry(thread, NULL);
}

/* A NULL `request` is any. */
static bool belongs_to(Waiting *entry, const void *request) {
    return !request || entry->request == *(const int32_t *)request;
}

static bool is_breakpoint(Waiting *entry, UNUSED const void *argument) {
    return entry->code == BACK_END_SET_REQUEST &&
           entry->body.bytes[sizeof entry->request] == JDWP_EVENT_BREAKPOINT;
}

void waiting_drop_all(void) {
    sift(belongs_to, NULL);
}

JdwpError waiting_serve(Command *command, unsigned code) {
    JdwpReader ahead = command->in;
    if (code == BACK_END_SET_REQUEST || code == BACK_END_PLACE_CONDITION) {
        return serve_or_keep(command, code);
    }
    if (code == JDWP_EventRequest_Clear) {
        jdwp_read_byte(&ahead);
        sift(belongs_to, &(int32_t){jdwp_read_int(&ahead)});
    } else if (code == JDWP_EventRequest_ClearAllBreakpoints) {
        sift(is_breakpoint, NULL);
    } else if (code == JDWP_Vitro_RequestHits && is_waiting(jdwp_read_int(&ahead))) {
        jdwp_put_long(command->out, 0);
        return JDWP_OK;
    }
    return server_dispatch(command, code);
}
