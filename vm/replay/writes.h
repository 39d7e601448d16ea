/* What the program has written to its standard streams, as replayers report it. Many of them pass
   the same write; it is kept once, and printed at most once. */
#pragma once

#include "protocol/jdwp/codec.h"
#include "vm/replay/position.h"

/* Takes the body of a BACK_END_OUTPUT, and returns the write's moment. */
Moment writes_note(JdwpReader *body);
/* Prints what was written before this position, unless it has been printed. */
void writes_print_before(Position position);
/* For the next client, who starts again. */
void writes_rewind(void);
/* Appends the reply to VitroHistory.Output. */
void writes_list(Buffer *out);
