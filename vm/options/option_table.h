/* Every option that the VM takes. options.c reads a command line against this table. */
#pragma once

#include "protocol/support/base.h"

typedef enum OptionKind {
    OPTION_ON,       /* the bare name sets a bool */
    OPTION_OFF,      /* the bare name clears one */
    OPTION_SWITCH,   /* -XX:+Name or -XX:-Name, for a bool; the row names only "Name" */
    OPTION_NUMBER,   /* an unsigned between `least` and `most` */
    OPTION_SIZE,     /* a size_t between `least` and `most` */
    OPTION_PERCENT,  /* a double */
    OPTION_TEXT,     /* a const char * */
    OPTION_PROPERTY, /* sets the system property that `target` names */
    OPTION_NUMBERED, /* adds a numbered system property */
    OPTION_ACTION,
} OptionKind;

/* For all but the first three kinds the name is a prefix, and the rest is the value. */
typedef struct Option {
    const char *name;
    OptionKind kind;
    void *target;
    size_t least;
    size_t most;
    /* Returns NULL, or what is wrong with the value. */
    const char *(*action)(const char *value);
    const char *subject; /* in the message for a bad value; NULL gives a general one */
    const char *flag;    /* of a -X option: the flag that it stands for */
    int first_release;   /* of the JDK; 0 for any */
} Option;

/* The first row that matches wins. It ends at a NULL name. */
extern const Option option_table[];

/* The name of the flag that the row sets, for the caller to free; NULL when it sets none. */
char *option_flag_name(const Option *option);
/* NULL, or what is wrong with the value; that is empty when it is just malformed. A switch's value
   is its sign. The value must live for ever. */
const char *option_apply(const Option *option, const char *value);

/* Whether this is one of HotSpot's options that Vitro can run without. It says so for one whose
   absence would show. */
bool option_pass_over(const char *text);
