/* What the command handlers share. The dispatcher has checked each request against its layout, so
   a handler reads freely; it checks `in.failed` only where the layout says "*". */
#pragma once

#include "include/target.h"
#include "protocol/bytecode/class_format.h"
#include "protocol/jdwp/codec.h"

typedef struct Outbox Outbox;

/* Of a request's modifiers, a call's arguments or a hot swap's classes. Each takes far more memory
   than its bytes in the packet. */
enum { COMMAND_LIST_LIMIT = 65535 };

/* What lasts as long as a connection. */
typedef struct Session {
    Outbox *outbox;
    bool knows_vitro; /* it has said Hello */
    bool is_ending;
    bool exits; /* once the reply has left, with `exit_status` */
    int32_t exit_status;
    int32_t last_request;
    int32_t progress_request;
} Session;

typedef struct Command {
    TargetCall call;
    Session *session;
    const TargetOperations *operations;
    const TargetControl *control; /* never NULL in a LIVE command */
    uint64_t ticket;              /* names the reply */
    JdwpReader in;
    Buffer *out;
    bool replies_later;
} Command;

#define X(set, name, number, needs, request, reply) \
    JdwpError serve_##set##_##name(Command *command);
JDWP_COMMANDS(X)
#undef X

/* Each calls the target, and returns from the handler if that fails. */
#define ASK(operation, ...) JDWP_TRY(command->operations->operation(&command->call, __VA_ARGS__))
#define TELL(operation, ...) JDWP_TRY(command->control->operation(&command->call, __VA_ARGS__))

/* The JDK's release. A client uses what is newer than 17 only if the version says so. */
int server_jdwp_version(const TargetInfo *info);
/* From JDWP 23 on, a monitor's owner and waiters leave out virtual threads, and a thread that
   awaits a notification contends for nothing. A client that has said Hello is still told all. */
bool command_has_narrow_monitors(Command *command);

/* Each reads an id and checks what it names. */
JdwpError command_class(Command *command, JdwpId *id, TargetClass *out);
JdwpError command_method(Command *command, TargetMethod *out); /* reads the class first */
JdwpError command_object(Command *command, JdwpTag expected, JdwpId *id, TargetObject *out);

/* Reads and checks the body of EventRequest.Set. */
JdwpError command_read_request(Command *command, TargetRequest *request);
/* Reads the count of such a list. */
JdwpError command_count(Command *command, size_t *count);

/* Converts a class file's text to the standard UTF-8 of the wire. */
void command_put_name(Command *command, const char *text);
void command_put_ids(Command *command, const TargetIds *ids);
void command_put_values(Command *command, const TargetValues *values);
/* A zeroed value is written as null. */
void command_put_object(Command *command, JdwpValue object);
JdwpError command_put_type(Command *command, JdwpId class_id);

/* The tail of the GetValues and SetValues commands; the object is 0 for a class's. */
JdwpError command_get_fields(Command *command, JdwpId object);
JdwpError command_set_fields(Command *command, JdwpId object);

/* Answers one command, and returns the error to send. */
typedef JdwpError Dispatch(Command *command, unsigned code);
Dispatch server_dispatch;

/* As server_serve, for a target with commands of its own, whose `dispatch` passes the others on to
   server_dispatch. The session may be one that another process has begun. */
void server_serve_session(Target *target, int socket, Session *session, Dispatch *dispatch);
