/* Takes a dump at a throw, into a file or into memory, and tells the user. The thread is the one
   that throws; all others stop meanwhile. */
#pragma once

#include "vm/core/types.h"

enum { NO_FILE = -1 };

typedef struct Dump {
    int in_memory; /* a descriptor while it is not written out; else NO_FILE */
    int error;     /* why it could not be kept in memory, or 0 */
    char *path;    /* where it was written, if it was */
    char *report;  /* of an overflow, even if the dump failed */
} Dump;

#define NO_DUMP ((Dump){.in_memory = NO_FILE})

Dump take_to_file(Thread *thread, Handle exception);
/* Says nothing, since the dump may be needless. */
Dump take_to_memory(Thread *thread, Handle exception);
Dump take_from_memory(Dump dump, const Class *thrown);
void dump_release(Dump *dump);

/* One line on standard error. */
void take_say(const char *format, ...) PRINTF_LIKE(1);
/* Only the first failure is reported. */
void take_say_failure(const Class *thrown, const char *place, int error);
bool take_has_failed(void);

/* Without its package. */
const char *take_class_name(const Class *class);
