/* What `step` passes through. Unless a rule of the user's says otherwise, that is all code which is
   further from the user than where the step starts: from the program's own code, dependencies and
   the JDK; from a dependency, the JDK. Of the rules that match, the newest counts. */
#pragma once

#include <regex.h>

#include "debugger/mirror/method.h"

typedef struct Session Session;

/* X(name, what `info skip` calls it) */
#define SKIP_KINDS(X)       \
    X(FUNCTION, "function") \
    X(REGEX, "regex")       \
    X(FILE, "file")

typedef enum SkipKind {
#define X(name, title) SKIP_##name,
    SKIP_KINDS(X)
#undef X
} SkipKind;

typedef struct Skip {
    int number;
    SkipKind kind;
    char *pattern;
    regex_t regex;     /* of SKIP_REGEX */
    bool is_exception; /* the code that it matches is entered */
    bool enabled;
} Skip;

typedef struct Skips {
    VECTOR(Skip *) list; /* in order of number */
    int last_number;
} Skips;

/* Fails if the pattern is a faulty regular expression. */
Skip *skip_add(Skips *skips, SkipKind kind, const char *pattern, bool is_exception);
void skip_delete(Skips *skips, Skip *skip);
void skips_free(Skips *skips);

/* Whether a step that began at `start` passes through the code at `place`. */
bool skip_applies(Session *session, CodeLocation start, CodeLocation place);
/* JDWP class patterns for code that such a step passes through. The first gives those that are
   known beforehand. The second gives one that covers the class, or NULL if some of it is not
   skipped. */
WordList skip_known_patterns(Session *session, CodeLocation start);
const char *skip_pattern_for(Session *session, CodeLocation start, ClassMirror *class);
