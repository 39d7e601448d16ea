/* When the VM or a native library crashes: print a native trace and the Java frames, and then die
   by the same signal. */
#pragma once

/* The calling thread also gets a spare stack, so that its native overflow can be reported. */
void crash_handler_install(void);
