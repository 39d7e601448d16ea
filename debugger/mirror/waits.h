/* What each thread holds, what it waits for, and which threads stand in its way. This reads the
   fields of java.util.concurrent and runs no code, so it works in a dump and on any VM. */
#pragma once

#include "debugger/mirror/thread.h"

/* X(name, its name in JSON, what the thread does) */
#define WAIT_KINDS(X)                                  \
    X(MONITOR, "monitor", "wants")                     \
    X(NOTIFICATION, "notification", "waits on")        \
    X(JOIN, "join", "waits for the end of")            \
    X(LOCK, "lock", "wants")                           \
    X(READ, "read", "wants to read under")             \
    X(WRITE, "write", "wants to write under")          \
    X(CONDITION, "condition", "waits for a signal on") \
    X(SYNCHRONIZER, "synchronizer", "is parked on")    \
    X(PARK, "park", "is parked")                       \
    X(CLASS, "class", "waits for the initialisation of")

typedef enum WaitKind {
    WAIT_NONE,
#define X(name, key, phrase) WAIT_##name,
    WAIT_KINDS(X)
#undef X
} WaitKind;

/* X(name, its name in JSON, how it stands to what is waited for) */
#define BLOCKER_ROLES(X)                       \
    X(HOLDER, "holder", "held by")             \
    X(READER, "reader", "held for reading by") \
    X(QUEUED, "queued", "behind")              \
    X(RUNNER, "runner", "run by")

typedef enum BlockerRole {
#define X(name, key, phrase) ROLE_##name,
    BLOCKER_ROLES(X)
#undef X
} BlockerRole;

typedef struct Blocker {
    ObjectHandle thread; /* which may have ended */
    BlockerRole role;
} Blocker;

typedef struct ThreadWait {
    ObjectHandle thread;
    ObjectList monitors; /* that it holds */
    WaitKind kind;
    ObjectHandle object;      /* or zero, if there is none or the VM does not tell */
    ClassMirror *class;       /* of WAIT_CLASS */
    VECTOR(Blocker) blockers; /* all of these must move first */
    bool has_unknown_blockers;
    bool is_timed;
    bool is_inferred; /* from where the threads stand, since the VM does not tell */
} ThreadWait;

/* One for each thread. The threads must be suspended. */
ThreadWait *waits_read(Debuggee *debuggee, ThreadList threads);
const char *wait_phrase(WaitKind kind);
const char *blocker_phrase(BlockerRole role);
