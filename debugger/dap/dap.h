/* vdb --dap: the Debug Adapter Protocol on standard input and output.

   The adapter only translates. It makes breakpoints and moves the program with the prompt's own
   commands, and reads values through the same layers, so both behave alike. */
#pragma once

/* Serves one editor until it leaves, and returns vdb's exit status. */
int dap_serve(void);
