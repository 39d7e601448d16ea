/* When the VM or a native library crashes: print a native trace and the Java frames, and then die
   by the same signal. */
#pragma once

void crash_handler_install(void);
