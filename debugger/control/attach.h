/* Reaches a Vitro VM by its process id, even in a container. */
#pragma once

#include <sys/types.h>

#include "protocol/support/buffer.h"

/* A socket that is ready for the handshake; or -1, with the cause in `error`. */
int attach_to_process(pid_t pid, Buffer *error);
