/* What the adapter knows of its editor, and the means of answering it.

   A request that moves the program runs one of the prompt's commands to its end. It is answered as
   soon as the program runs. Requests that come meanwhile are served from within that command, by
   the control layer's FrontEnd, so even a step that takes minutes holds nothing up. */
#pragma once

#include "debugger/commands/shell.h"
#include "debugger/dap/arguments.h"
#include "debugger/dap/channel.h"

/* A request that is being served. */
typedef struct Exchange {
    const char *command;
    int64_t sequence;
    cJSON *body;
    bool is_answered;
    bool has_progress;
} Exchange;

/* What the editor said of itself in `initialize`. */
typedef struct Client {
    int first_line; /* 0 or 1 */
    int first_column;
    bool takes_progress;
    bool takes_invalidation;
} Client;

typedef enum Phase {
    PHASE_NEW,
    PHASE_INITIALIZED,
    PHASE_PREPARED, /* `launch` or `attach` has succeeded */
    PHASE_STARTED,  /* and the editor has sent its breakpoints */
    PHASE_TERMINATED,
} Phase;

/* Each is private to the file of its name. */
typedef struct EditorBreakpoint EditorBreakpoint;
typedef struct Node Node;
typedef struct AddressedMethod AddressedMethod;

typedef struct Adapter {
    Shell shell;
    Channel *channel;
    Client client;
    Exchange *exchange; /* the innermost, or NULL */

    Phase phase;
    bool is_configured;
    bool stops_on_entry;
    bool ignores_breakpoints;
    bool is_running;
    bool shows_travel_progress; /* of a move through a recorded run, whose request is answered */
    bool is_leaving;            /* the program is being stopped only for the session's end */
    bool has_disconnected;

    bool owes_stop;     /* the editor is to hear of a stop, even if the program has not run */
    bool is_at_console; /* the present command was typed */
    int announced_jvm;

    /* What commands have printed on each stream, and the editor has not got yet. */
    Buffer printed;
    Buffer complaints;
    /* The running program's lines of one stream, which go to the editor as one event. */
    Buffer program_lines;
    const char *program_stream;

    VECTOR(EditorBreakpoint *) breakpoints;
    int last_breakpoint_id;

    Arena stop_arena; /* holds the nodes, which lapse when the program runs */
    VECTOR(Node *) nodes;
    int32_t lapsed_nodes; /* so that an old reference is never taken for a new one */

    Arena arena;   /* holds what these two tables do */
    Table sources; /* SourceNames by sourceReference */
    VECTOR(AddressedMethod *) methods;
} Adapter;

/* Fills in the response's body, or fails. */
typedef void RequestHandler(Adapter *adapter, const cJSON *arguments, cJSON *body);

/* Answers the present request with success now, rather than when its handler returns. */
void adapter_respond(Adapter *adapter);
/* Answers it with an error, or shows the error in the console if it has been answered. */
void adapter_refuse(Adapter *adapter, const char *message, bool shows_user);
/* `body` is left as it is, and may be NULL. */
void adapter_send_event(Adapter *adapter, const char *name, cJSON *body);
/* Has the editor fetch an area such as "variables" again. */
void adapter_invalidate(Adapter *adapter, const char *area);

/* The result of one of the prompt's commands, which is not shown. */
const cJSON *adapter_ask(Adapter *adapter, const char *format, ...) PRINTF_LIKE(2);
/* Runs commands as the prompt would, and fails if one does. */
void adapter_execute(Adapter *adapter, const char *commands);

/* Between vdb's lines and columns, which count from 1, and the editor's. */
void put_line(cJSON *into, const Adapter *adapter, int64_t line);
void put_column(cJSON *into, const Adapter *adapter, int64_t column);
int64_t line_from_editor(const Adapter *adapter, int32_t line);
int64_t column_from_editor(const Adapter *adapter, int32_t column);
