# What the portable parts of the VM need when they are built for x86-64.

# qemu-user enters signal handlers with a stack that is not aligned for vector moves.
set_property(SOURCE start/signals.c start/crash.c host/signal_chain.c APPEND PROPERTY
             COMPILE_OPTIONS -mstackrealign)
# The first x86-64 processors lack POPCNT.
set_property(SOURCE heap/full.c APPEND PROPERTY COMPILE_DEFINITIONS BIT_COUNT_FEATURE="popcnt")
