/* Takes a dump at a throw, into a file or into memory, and tells the user. The thread is the one
   that throws; all others stop meanwhile. `report` may be NULL; it gets an overflow's report, for
   the caller to free, even if the dump fails. */
#pragma once

#include "vm/runtime/types.h"

enum { NO_FILE = -1 };

/* Both give the file's name, for the caller to free, or NULL. */
char *take_to_file(Thread *thread, Handle exception, char **report);
char *take_from_memory(int in_memory, const Class *thrown);
/* Gives a descriptor, or NO_FILE with errno set. It says nothing, since the dump may be needless.
 */
int take_to_memory(Thread *thread, Handle exception, char **report);

/* One line on standard error. */
void take_say(const char *format, ...) PRINTF_LIKE(1);
/* Only the first failure is reported. */
void take_say_failure(const Class *thrown, const char *place, int error);
bool take_has_failed(void);

/* Without its package. */
const char *take_class_name(const Class *class);
