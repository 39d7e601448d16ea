/* The editor's breakpoints. It sends them a whole group at a time, and each becomes one of the
   prompt's. One that is sent again unchanged stays as it is, with its hits. */
#pragma once

#include "debugger/dap/adapter.h"

/* Gives the prompt's command that makes a breakpoint, without its condition. `wish` is one of the
   protocol's breakpoints, and `source` is NULL unless that lies on a line. */
typedef const char *BreakpointCommand(Adapter *adapter, const cJSON *wish, const cJSON *source);

typedef struct BreakpointGroup {
    BreakpointCommand *command;
    const char *reason; /* that a stop at one of them gives */
} BreakpointGroup;

/* Replaces the group's breakpoints in that source, and lists the outcome in `body`. */
void editor_breakpoints_set(Adapter *adapter, const BreakpointGroup *group, const cJSON *source,
                            const cJSON *wishes, cJSON *body);
/* For those that came before the program was known. */
void editor_breakpoints_remake(Adapter *adapter);
/* Sends an event for each that has been resolved, refused or deleted since the editor last heard.
 */
void editor_breakpoints_report_changes(Adapter *adapter);
void editor_breakpoints_free(Adapter *adapter);

/* By the prompt's number; zero and NULL if it is not one of the editor's. */
int editor_breakpoint_id(const Adapter *adapter, int number);
const char *editor_breakpoint_reason(const Adapter *adapter, int number);

void list_exception_filters(cJSON *list);
