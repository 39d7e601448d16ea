/* The VM's flags: each option by its -XX name, with the value that is in effect. The list follows
   from the option table, and adds what libraries ask HotSpot about the layout of objects. */
#pragma once

#include "protocol/support/buffer.h"
#include "vm/options/options.h"

typedef enum FlagType { FLAG_BOOLEAN, FLAG_INTEGER, FLAG_SIZE, FLAG_REAL, FLAG_TEXT } FlagType;

typedef struct Flag {
    const char *name;
    FlagType type;
    union {
        int64_t number; /* for the first three types */
        double real;
        const char *text;
    };
    OptionOrigin origin;
    bool writable; /* while the VM runs */
} Flag;

typedef VECTOR(Flag) Flags;

/* By name. The heap must have been sized. */
Flags flags_list(Arena *arena);
/* NULL when there is no such flag. */
const Flag *flags_find(Flags flags, const char *name);
/* A boolean's value is "true", "false", "1" or "0". Returns NULL, or why nothing has changed. */
const char *flags_set(const char *name, const char *value, OptionOrigin origin);

/* As an option: "-XX:+Name" or "-XX:Name=value". */
void flag_append_option(Buffer *out, const Flag *flag);
/* One line of the options that are not at their defaults. */
void flags_append_chosen(Buffer *out);
/* All of them, in the columns of HotSpot's -XX:+PrintFlagsFinal, which start scripts parse. */
void flags_append_table(Buffer *out);
/* Prints whichever of those two the options ask for. */
void flags_print_at_start(void);
