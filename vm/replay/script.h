/* A *script* is a run of commands whose replies are of no interest, kept as whole packets. It says
   what to set in a back end, and two scans with equal scripts find the same hits. */
#pragma once

#include "vm/replay/process.h"

/* Append the body, and give the result to jdwp_end_packet. */
static inline size_t script_begin(Buffer *script, unsigned command) {
    return jdwp_begin_command(script, 0, command);
}

static inline void script_send(const Buffer *script, Process *process) {
    JdwpInbox rest = {*script};
    for (JdwpBytes bytes; jdwp_inbox_take(&rest, INT32_MAX, &bytes);) {
        JdwpPacket command = jdwp_parse_packet(bytes.bytes, bytes.length);
        process_begin_copy(process, &command);
        process_tell(process);
    }
}
