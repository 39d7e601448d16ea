/* Walks a packet's body by its layout, to check it or to show it to a person. */
#pragma once

#include "protocol/jdwp/codec.h"

/* Whether the body holds at least what the layout spells. */
bool jdwp_body_fits(JdwpReader body, const char *layout);
/* Appends one line. A reply's header does not say which command it answers, so the caller does. */
void jdwp_trace(Buffer *out, const JdwpPacket *packet, unsigned command);
