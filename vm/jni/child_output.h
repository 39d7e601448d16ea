/* The output of child processes that inherit a recorded program's standard output or error. They
   get a pipe instead, whose bytes are passed on and recorded. A terminal stays theirs, as they may
   need one, and so what they write there is not recorded. */
#pragma once

#include "vm/outside/output.h"

/* What a child should get in place of the stream. Only the token's holder calls it. */
int child_output_descriptor(OutputStream stream);
/* Passes on all that children have written so far, so that it comes before what follows. */
void child_output_drain(void);
/* The same as the VM ends. Children that live on can still write. */
void child_output_finish(void);
