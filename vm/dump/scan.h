/* The dump writer's quick ways through a live VM; see DumpScanner. They need a snapshot. */
#pragma once

#include "protocol/dump/writer.h"

void scan_frames(JdwpId thread, FrameSink *sink, void *context);
void scan_ahead(JdwpId object);
void scan_fields(JdwpId instance, uint64_t *values);
const void *scan_elements(JdwpId array, int32_t first, int32_t count, JdwpId *references);
