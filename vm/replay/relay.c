#include "vm/replay/relay.h"

#include "protocol/support/vector.h"
#include "vm/replay/client.h"
#include "vm/replay/present.h"
#include "vm/replay/suspension.h"
#include "vm/replay/timeline.h"
#include "vm/replay/waiting.h"

typedef struct Relayed {
    JdwpPacket command;
    uint32_t ticket;
} Relayed;

typedef VECTOR(Relayed) RelayedList;

static struct {
    RelayedList queries; /* answered in order */
    size_t answered;
    Arena bodies; /* of the queries */
    RelayedList calls;
    unsigned borrowed;
} relay;

static bool is_call(unsigned command) {
    return command == JDWP_ClassType_InvokeMethod || command == JDWP_ClassType_NewInstance ||
           command == JDWP_InterfaceType_InvokeMethod ||
           command == JDWP_ObjectReference_InvokeMethod;
}

static uint32_t post(const JdwpPacket *command) {
    process_begin_copy(present_process(), command);
    return jdwp_client_post(present_process()->link);
}

void relay_query(const JdwpPacket *command) {
    Relayed query = {*command, post(command)};
    size_t length = jdwp_remaining(&command->body);
    query.command.body = jdwp_reader(arena_copy(&relay.bodies, command->body.next, length), length);
    VECTOR_PUSH(&relay.queries, query);
}

/* Whether a command would change the history is for the back end to say. */
static bool is_done_on_record(const JdwpPacket *command) {
    AUTO_RELEASE Arena arena = {0};
    process_begin_copy(present_process(), command);
    JdwpPacket reply = process_ask(present_process(), &arena);
    if (reply.error != JDWP_ERROR_ACCESS_DENIED) {
        client_reply(command, reply.error, reply.body);
    }
    return reply.error != JDWP_ERROR_ACCESS_DENIED;
}

static JdwpError make_copy(void) {
    waiting_begin_search(SEARCH_FOR_COMMAND, 0, UINT64_MAX);
    JdwpError error = present_make_copy();
    waiting_end_search();
    return error;
}

void relay_action(const JdwpPacket *command) {
    if (!present_is_changed() && !is_call(command->command) && is_done_on_record(command)) {
        return;
    }
    JdwpError error = present_is_changed() ? JDWP_OK : make_copy();
    if (error != JDWP_OK) {
        client_reply(command, error, (JdwpReader){0});
    } else if (is_call(command->command)) {
        VECTOR_PUSH(&relay.calls,
                    (Relayed){{.id = command->id, .command = command->command}, post(command)});
    } else {
        relay_query(command);
    }
}

/* ---- Replies ---- */

/* Its answer is the same at all times, once the class is there. */
static bool describes_class(unsigned command) {
    unsigned set = command >> 8;
    bool is_about_class = set == JDWP_SET_ReferenceType || set == JDWP_SET_Method ||
                          set == JDWP_SET_VitroCode || command == JDWP_ClassType_Superclass;
    return is_about_class && command != JDWP_ReferenceType_GetValues &&
           command != JDWP_ReferenceType_Instances && command != JDWP_VitroCode_MachineCode;
}

static bool is_too_early(JdwpError error) {
    return error == JDWP_ERROR_INVALID_CLASS || error == JDWP_ERROR_INVALID_OBJECT ||
           error == JDWP_ERROR_INVALID_METHODID || error == JDWP_ERROR_CLASS_NOT_PREPARED;
}

/* A client that has come back from a later time still asks about the classes that it met there. */
static JdwpPacket ask_later_time(const JdwpPacket *command, Arena *arena) {
    Process *latest = timeline_hold_latest();
    latest = present_recorder() ? present_recorder() : latest;
    present_greet(latest);
    process_begin_copy(latest, command);
    JdwpPacket reply = process_ask(latest, arena);
    timeline_release();
    return reply;
}

static JdwpReader kept(const Buffer *body, Arena *arena) {
    return jdwp_reader(arena_copy(arena, body->bytes, body->length), body->length);
}

/* The back end's own counts are not the client's. */
static void correct_suspension(const JdwpPacket *command, JdwpPacket *reply, Arena *arena) {
    JdwpReader request = command->body;
    int count = suspension_count(jdwp_read_id(&request));
    AUTO_BUFFER Buffer body = {0};
    if (command->command == JDWP_ThreadReference_Status) {
        jdwp_put_int(&body, jdwp_read_int(&reply->body));
        count = count > 0;
    }
    jdwp_put_int(&body, count);
    reply->body = kept(&body, arena);
}

/* As when a call exits. The history is as it was. */
static JdwpPacket explain_lost_copy(Arena *arena) {
    AUTO_BUFFER Buffer detail = {0};
    jdwp_put_string(&detail, "that has ended the copy of the program in which it ran");
    return (JdwpPacket){.error = JDWP_ERROR_INTERNAL, .body = kept(&detail, arena)};
}

static bool pass_back(const Relayed *relayed) {
    AUTO_RELEASE Arena arena = {0};
    const JdwpPacket *command = &relayed->command;
    JdwpPacket reply;
    if (!jdwp_client_take_reply(present_process()->link, relayed->ticket, &arena, &reply)) {
        return false;
    }
    if (reply.error == JDWP_ERROR_VM_DEAD && present_is_changed()) {
        reply = explain_lost_copy(&arena);
    } else if (is_too_early(reply.error) && describes_class(command->command)) {
        reply = ask_later_time(command, &arena);
    } else if (reply.error == JDWP_OK && !relay.calls.count &&
               (command->command == JDWP_ThreadReference_Status ||
                command->command == JDWP_ThreadReference_SuspendCount)) {
        correct_suspension(command, &reply, &arena);
    }
    client_reply(command, reply.error, reply.body);
    return true;
}

bool relay_replies(void) {
    size_t first = relay.answered;
    while (relay.answered < relay.queries.count &&
           pass_back(&relay.queries.items[relay.answered])) {
        relay.answered++;
    }
    bool any = relay.answered > first;
    if (any && relay.answered == relay.queries.count) {
        relay.answered = relay.queries.count = 0;
        arena_release(&relay.bodies);
    }
    for (size_t i = relay.calls.count; i--;) {
        if (pass_back(&relay.calls.items[i])) {
            VECTOR_REMOVE(&relay.calls, i);
            any = true;
        }
    }
    return any;
}

void relay_finish(void) {
    relay_replies();
    while (relay.queries.count) {
        if (!relay_replies()) {
            waiting_turn(present_process());
        }
    }
    while (relay.calls.count) {
        client_reply(&VECTOR_POP(&relay.calls).command, JDWP_ERROR_THREAD_NOT_SUSPENDED,
                     (JdwpReader){0});
    }
    relay.borrowed = 0;
}

bool relay_borrow_suspension(void) {
    relay.borrowed += relay.calls.count > 0;
    return relay.calls.count > 0;
}

bool relay_return_suspension(void) {
    if (!relay.borrowed) {
        return false;
    }
    relay.borrowed--;
    process_begin(present_process(), JDWP_VirtualMachine_Resume);
    process_tell(present_process());
    return true;
}
