/* The dump writer's quick way through a live stack; see `scan_frames` in writer.h. */
#pragma once

#include "protocol/dump/writer.h"

/* During a snapshot, for a thread that has frames. */
void scan_frames(JdwpId thread, FrameSink *sink, void *context);
