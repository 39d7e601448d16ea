/* The VM's own counters, by the names that HotSpot's serial collector gives them.

   A thread of its own samples them and copies them to the file, so no Java thread and no collection
   ever waits for a disk. It makes the file only after its first period: a VM that ends sooner,
   faster than any tool can start, pays for nothing but the thread. */
#pragma once

/* Once the heap exists. Does nothing under -XX:-UsePerfData or -XX:+PerfDisableSharedMem. */
void perf_data_start(void);
/* For a program that reads its own counters: brings them up to date, and makes the file now. */
void perf_data_refresh(void);
