/* Standard output and error in a recording, for outside/output.h to give back in a replay.

   What Java writes from an array is not logged, since the replay has the array. What native code
   writes through C's stdio, write or writev is logged whole. */
#pragma once

#include <sys/uio.h>

#include "vm/jdk/native.h"
#include "vm/outside/output.h"

/* From now on a recording logs what native code writes to C's stdout and stderr. */
void script_output_capture(void);
/* Adds to that. Any OS thread may call it. */
void script_output_add(OutputStream stream, Bytes bytes);
/* The same for what writev has written; a failure's total is negative. */
void script_output_add_parts(OutputStream stream, const struct iovec *parts, int64_t total);

/* Logs what has been written since the last call, or in a replay prints it. The caller is inside.
   Scripts call it between their actions. */
void script_output_catch_up(void);
/* The same when the VM ends, with what stdio still holds. */
void script_output_finish(void);

/* Logs that the open script's native writes these, or off the record prints them. A part outside
   the array is no write. */
void script_output_array(Thread *thread, OutputStream stream, jbyteArray array, int32_t start,
                         int32_t count);
