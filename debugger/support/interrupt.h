/* Signals that ask vdb to break off what it is doing. A handler only notes the signal and makes a
   descriptor readable, so every wait can include it. */
#pragma once

#include "protocol/support/base.h"

/* In order of urgency. */
typedef enum Interrupt {
    INTERRUPT_NONE,
    INTERRUPT_KEYBOARD,
    INTERRUPT_TIMEOUT,
    INTERRUPT_TERMINATION,
} Interrupt;

void interrupt_install(void);
/* Zero takes the time limit away. */
void interrupt_after(double seconds);
/* From now on it counts as Ctrl-C when this socket's peer hangs up, or any output has no reader. */
void interrupt_at_hangup(int socket);
/* Waits until the descriptor is readable. False if an interrupt or the deadline comes first, which
   is on the monotonic clock, or zero. */
bool interrupt_await(int descriptor, uint64_t deadline);
/* The time until such a deadline, in the form that poll takes. */
int milliseconds_until(uint64_t deadline);
/* Readable after any of these signals, and after a child has ended, until it is drained. */
int interrupt_descriptor(void);
void interrupt_drain(void);
Interrupt interrupt_pending(void);
void interrupt_clear(void);
/* For long loops: fails if an interrupt is pending. */
void interrupt_check(void);
