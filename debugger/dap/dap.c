/* The adapter's loop, and the dispatch of requests. */
#include "debugger/dap/dap.h"

#include <signal.h>

#include "debugger/control/running.h"
#include "debugger/dap/breakpoints.h"
#include "debugger/dap/nodes.h"
#include "debugger/dap/output.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/stops.h"
#include "debugger/support/interrupt.h"

typedef struct RequestType {
    const char *command;
    RequestHandler *serve;
    unsigned flags;
} RequestType;

static const RequestType request_types[] = {
#define X(command, handler, flags, capability) {command, handler, flags},
    REQUESTS(X)
#undef X
};

/* NULL if the message is no request that is known. */
static const RequestType *type_of(const cJSON *message) {
    const char *command = cJSON_GetStringValue(item_at(message, "command"));
    for (size_t i = 0; i < COUNT_OF(request_types) && command; i++) {
        if (same_text(command, request_types[i].command)) {
            return &request_types[i];
        }
    }
    return NULL;
}

static bool has_flag(const cJSON *message, unsigned flag) {
    return type_of(message) && type_of(message)->flags & flag;
}

static bool is_urgent(const cJSON *message) {
    return has_flag(message, IS_URGENT);
}

/* The channel has ended a slow request already. A search for the last breakpoint is answered when
   it begins, so it is known only by its progress. */
void serve_cancel(Adapter *adapter, const cJSON *arguments, UNUSED cJSON *body) {
    if (adapter->is_running && same_text(text_of(arguments, "progressId"), TRAVEL_PROGRESS_ID)) {
        raise(SIGINT);
    }
}

static void dispatch(Adapter *adapter, const Message *message) {
    const RequestType *type = type_of(message->json);
    if (!same_text(required_text(message->json, "type"), "request")) {
        fail("vdb takes only messages of the type \"request\".");
    }
    if (!type) {
        fail("vdb has no request \"%s\".", required_text(message->json, "command"));
    }
    if (adapter->phase == PHASE_NEW && type->serve != serve_initialize &&
        type->serve != serve_disconnect) {
        fail("The first request must be \"initialize\".");
    }
    if (adapter->is_running && !(type->flags & WHILE_RUNNING)) {
        fail("The program is running. Pause it first.");
    }
    const cJSON *arguments = optional_object(message->json, "arguments");
    if (message->is_cancelled ||
        (type->flags & IS_SLOW &&
         !channel_begin_slow(adapter->channel, adapter->exchange->sequence))) {
        fail("cancelled");
    }
    if (adapter->is_running && type->flags & HOLDS_PROGRAM) {
        running_hold(&adapter->shell.session);
    }
    type->serve(adapter, arguments, adapter->exchange->body);
}

/* What a command or the compiler has printed is part of the reason. */
static void refuse_for_failure(Adapter *adapter, bool shows_user) {
    const char *reason = scratch_text(last_failure()->message);
    const char *complaints = output_take_complaints(adapter);
    output_release(adapter);
    const char *separator = *reason && *complaints ? "\n" : "";
    adapter_refuse(adapter, scratch_format("%s%s%s", reason, separator, complaints), shows_user);
}

/* A message without a sequence number cannot have a response, so its error goes to the console. */
static void serve_message(Adapter *adapter, const Message *message) {
    int32_t sequence;
    if (message->problem || !TRY(sequence = required_integer(message->json, "seq")) ||
        sequence < 1) {
        const char *problem = message->problem ?: "A message needs a positive integer as \"seq\".";
        output_send(adapter, "stderr", scratch_format("%s\n", problem));
        return;
    }
    const char *command = cJSON_GetStringValue(item_at(message->json, "command"));
    Exchange exchange = {command ? command : "", sequence, result_new()};
    Exchange *outer = adapter->exchange;
    adapter->exchange = &exchange;
    if (TRY(dispatch(adapter, message))) {
        adapter_respond(adapter);
    } else {
        refuse_for_failure(adapter, has_flag(message->json, SHOWS_FAILURE));
    }
    adapter->exchange = outer;
}

static void serve_next_message(Adapter *adapter) {
    ScratchScope scope = scratch_open();
    Message message = channel_take(adapter->channel);
    if (message.is_end) {
        adapter->has_disconnected = true;
    } else {
        serve_message(adapter, &message);
    }
    cJSON_Delete(message.json);
    scratch_close(scope);
}

/* The FrontEnd. A request that ends the session stays in the queue until the program has stopped.
 */
static void attend_while_running(void *context) {
    Adapter *adapter = context;
    stops_note_running(adapter);
    Message next;
    while (!interrupt_pending() && channel_peek(adapter->channel, &next)) {
        if (next.is_end || has_flag(next.json, ENDS_SESSION)) {
            adapter->is_leaving = true;
            raise(SIGINT);
        } else {
            serve_next_message(adapter);
        }
    }
}

/* A signal wakes it too, such as that of the program's death. */
static void take_turn(Adapter *adapter) {
    struct pollfd entries[] = {{channel_descriptor(adapter->channel), POLLIN, 0},
                               {interrupt_descriptor(), POLLIN, 0}};
    poll(entries, COUNT_OF(entries), -1);
    if (entries[1].revents) {
        interrupt_drain();
    }
    interrupt_clear();
    if (entries[0].revents) {
        serve_next_message(adapter);
    }
    ScratchScope scope = scratch_open();
    if (!adapter->has_disconnected && !TRY(stops_settle(adapter))) {
        refuse_for_failure(adapter, false);
    }
    scratch_close(scope);
}

static void adapter_free(Adapter *adapter) {
    shell_free(&adapter->shell);
    output_close(adapter);
    editor_breakpoints_free(adapter);
    nodes_forget(adapter);
    table_free(&adapter->sources);
    arena_release(&adapter->arena);
}

int dap_serve(void) {
    Adapter adapter = {.channel = channel_open(is_urgent)};
    Shell *shell = &adapter.shell;
    shell_init(shell, false, false);
    shell->session.reads_commands_from_input = true;
    shell->session.front_end =
        (FrontEnd){channel_descriptor(adapter.channel), attend_while_running, &adapter};
    output_open(&adapter);
    while (!adapter.has_disconnected && interrupt_pending() != INTERRUPT_TERMINATION) {
        take_turn(&adapter);
    }
    adapter_free(&adapter);
    return adapter.has_disconnected ? EXIT_SUCCESS : EXIT_FAILURE;
}
