/* What reaches the editor's console: the program's output, vdb's notices, and what commands print.
 */
#pragma once

#include "debugger/dap/adapter.h"

/* From here on, `stdout`, `stderr` and the session's events go to the editor. */
void output_open(Adapter *adapter);
void output_close(Adapter *adapter);
/* `category` is the protocol's. Empty text is not sent. */
void output_send(Adapter *adapter, const char *category, const char *text);

/* What is printed is held, since it may belong in a response. These two take that of one stream,
   without its last line end. */
const char *output_take_printed(Adapter *adapter);
const char *output_take_complaints(Adapter *adapter);
/* Sends what is still held. */
void output_release(Adapter *adapter);

const char *output_progress_id(const Adapter *adapter);

#define TRAVEL_PROGRESS_ID "travel"

/* Call this at each stop. */
void output_end_travel_progress(Adapter *adapter);
