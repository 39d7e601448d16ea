/* -XX:+ExitOnDeadlock: a service thread that ends a recorded run once it has deadlocked. */
#pragma once

/* Does nothing without the option, or without a recording. */
void watchdog_start(void);
