/* The program's standard output and error in a replay. No native code runs there, so each write
   that the recorded run made comes here instead, on the thread that made it and at its moment. */
#pragma once

#include "vm/core/types.h"

/* Numbered as their file descriptors. */
typedef enum OutputStream { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 } OutputStream;

/* Runs on the writing thread, inside, so the clock gives the write's moment. It must neither
   collect nor keep `bytes`. A call made off the record may write too. */
typedef void OutputListener(OutputStream stream, Bytes bytes);

/* Gets the writes in place of this process's own streams. A listener that does nothing mutes them;
   NULL, the default, prints them. */
extern OutputListener *output_listener;

/* Gives the bytes to the listener, or else prints them. */
void output_write(OutputStream stream, Bytes bytes);
void output_format(OutputStream stream, const char *format, ...) PRINTF_LIKE(2);
/* Writes to this process's own stream, for a listener that passes some writes on. */
void output_print(OutputStream stream, Bytes bytes);
