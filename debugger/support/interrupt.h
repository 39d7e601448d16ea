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
void interrupt_after(double seconds);
/* Readable after any of these signals, and after a child has ended, until it is drained. */
int interrupt_descriptor(void);
void interrupt_drain(void);
Interrupt interrupt_pending(void);
void interrupt_clear(void);
/* For long loops: fails if an interrupt is pending. */
void interrupt_check(void);
