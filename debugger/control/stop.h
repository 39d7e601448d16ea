/* Why the program has stopped. Its texts are scratch memory. */
#pragma once

#include "debugger/control/breakpoint.h"

typedef struct Stop {
    const char *reason; /* NULL as long as it has not */
    ObjectHandle thread;
    bool switched_jvm; /* the user last looked at another */
    bool reached_goal;
    bool stepped; /* the goal was a step, rather than a place */

    /* The first breakpoint that stopped it, if `number` is not zero. It may be deleted by now. */
    int number;
    BreakpointKind kind;
    const char *text;
    bool temporary;
    bool has_deleted_breakpoint;
    bool at_offset;
    bool on_any_object;  /* a watchpoint on a field of every instance */
    const char *problem; /* why its condition or format could not be evaluated */
    WordList commands;   /* of every breakpoint that stopped it */
    JdwpEvent event;     /* a watchpoint's is in the form of Vitro's WATCH */

    bool went_backward;
    bool is_at_edge;  /* of a history */
    const char *note; /* what the VM has to say of that; or NULL */

    bool has_ended;      /* the VM is gone */
    bool program_exited; /* its history is left, and stands at the end */
    int exit_code;       /* -1 if it is not known */
    int signal;

    Datum returned; /* after `finish`; TYPE_VOID or zero if there is none */
    const char *returned_type;
} Stop;

/* Counts the hit, evaluates the condition, prints for a dprintf, and fills in `stop` if the program
   is to stop. */
void stop_consider_hit(Session *session, BreakpointSite *site, const JdwpEvent *reported,
                       Stop *stop);
