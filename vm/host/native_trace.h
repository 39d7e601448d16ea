/* Names the frames of a native stack. It is safe in the handler of a fatal signal. */
#pragma once

/* The first address is where the signal struck, and the others are return addresses. */
void native_trace_print(int output, void *const *addresses, int count);
