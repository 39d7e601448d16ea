/* The connection, and JDWP commands sent over it. A command that the VM refuses fails with the
   VM's reason, and with its code in the Failure. Replies are scratch memory. */
#pragma once

#include "debugger/mirror/method.h"
#include "protocol/jdwp/client.h"
#include "protocol/support/table.h"

/* Waits for input while a slow command is under way, and looks after the program meanwhile.
   `caller` is the thread that runs a call for the debugger, or zero. The deadline is on the
   monotonic clock, or zero. */
typedef void InputWaiter(void *context, ObjectHandle caller, uint64_t deadline);

typedef struct CachedFrame {
    JdwpId id;
    CodeLocation location;
} CachedFrame;

/* The frames of one thread that were fetched last. They lapse whenever any thread runs. */
typedef struct StackCache {
    ObjectHandle thread;
    int64_t depth; /* -1 until it is known */
    uint32_t first;
    VECTOR(CachedFrame) frames;
    uint32_t first_with_cells;
    VECTOR(JdwpReader) cells; /* each stands at a frame's slots, in `cell_bytes` */
    Buffer cell_bytes;
} StackCache;

/* What calls need from the session. The context is the attendant's. */
typedef struct CallHooks {
    /* Tells the user why a call is blocked. False if there is nobody to end it with Ctrl-C. */
    bool (*warn_of_block)(void *context, const char *reason);
    /* An interrupted call has left this many frames on top of its thread's own. */
    void (*note_leftover_frames)(void *context, ObjectHandle thread, uint32_t count);
} CallHooks;

typedef struct PendingCall {
    ObjectHandle thread;
    uint32_t depth; /* of its stack before the call */
    uint32_t ticket;
} PendingCall;

typedef struct Bookmark {
    const char *name;
    const char *time;
    CodeLocation place; /* without a method if no thread stood anywhere */
} Bookmark;

typedef VECTOR(Bookmark) Bookmarks;

struct Debuggee {
    JdwpClient *client;
    Arena arena; /* holds the mirrors */
    int release; /* of its JDK; 1 for any before 9 */
    bool is_vitro;
    bool is_dump;
    ObjectHandle throwing_thread; /* of a dump */
    ObjectHandle thrown;
    const char *note;
    int32_t pid; /* of a Vitro VM */

    bool has_history; /* see history.h */
    bool goes_backward;
    bool has_users_changes; /* since the last move; the classes that vdb loads to look up a name are
                               none */
    bool resumed_at_end;    /* of a program that has exited */
    Bookmarks bookmarks;

    JdwpCommand command; /* the one that was begun last */
    Buffer body;
    InputWaiter *await_input;
    void *wait_context;
    const CallHooks *call_hooks;         /* needed before any call */
    VECTOR(PendingCall) abandoned_calls; /* interrupted while they were blocked, and yet to end */

    Table classes;        /* by id */
    Table found_classes;  /* by descriptor and context */
    Table object_classes; /* by object */
    VECTOR(ObjectHandle) kept;

    Table old_frames; /* by thread: the methods that ran at the last hot swap, innermost last */

    StackCache stack;
    ClassList loaded; /* as classes_all found them at this stop */
    Table answers;    /* to what request_ahead has asked at this stop */
    Arena answer_arena;
};

/* Takes over a socket whose handshake is done. Call debuggee_greet next. */
Debuggee *debuggee_open(int socket, InputWaiter *await_input, void *context);
void debuggee_greet(Debuggee *debuggee);
void debuggee_close(Debuggee *debuggee);
/* Call this whenever a thread has run, or vdb has changed anything. */
void debuggee_forget_stop(Debuggee *debuggee);
/* Call this before the program is resumed. */
void debuggee_release_objects(Debuggee *debuggee);

/* Append the command's body to the result, then send, post or tell it. */
Buffer *request_begin(Debuggee *debuggee, JdwpCommand command);
JdwpReader request_send(Debuggee *debuggee);
/* For a command whose answer does not matter. It leaves with the next one. */
void request_tell(Debuggee *debuggee);
/* Posted commands share one round trip. Whoever takes a packet deals with the VM's refusal. */
uint32_t request_post(Debuggee *debuggee);
JdwpPacket request_await(Debuggee *debuggee, uint32_t ticket);
/* False if it has not come by then. The program is not attended to meanwhile. */
bool request_reply_within(Debuggee *debuggee, uint32_t ticket, int milliseconds, JdwpPacket *reply);
JdwpPacket request_exchange(Debuggee *debuggee);
JdwpReader reply_body(JdwpPacket reply);

/* Posts a command that has a body, changes nothing and has a short reply. For the rest of this
   stop, request_send answers the same command from that reply. So a loop that first asks ahead for
   all of its items costs one round trip. */
void request_ahead(Debuggee *debuggee);
void request_about_ahead(Debuggee *debuggee, JdwpCommand command, JdwpId id);
/* Whether the command that was begun has been asked ahead. */
bool request_is_ahead(const Debuggee *debuggee);
void requests_forget_answers(Debuggee *debuggee);

/* Whole commands whose body is nothing, one id, or a class and a method. */
JdwpReader request_plain(Debuggee *debuggee, JdwpCommand command);
JdwpReader request_about(Debuggee *debuggee, JdwpCommand command, JdwpId id);
void request_begin_method(const MethodMirror *method, JdwpCommand command);
JdwpReader request_about_method(const MethodMirror *method, JdwpCommand command);

const char *read_text(JdwpReader *reply);
Datum read_datum(JdwpReader *reply);
/* A type tag and a class id. */
ClassMirror *read_class(Debuggee *debuggee, JdwpReader *reply);

Datum datum_from_wire(JdwpValue value);
JdwpValue datum_to_wire(Datum value);
/* The method is NULL for the location that means none. */
CodeLocation location_from_wire(Debuggee *debuggee, JdwpLocation location);
JdwpLocation location_to_wire(CodeLocation location);
