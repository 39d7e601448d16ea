/* What the recording and the performing of scripts share. */
#pragma once

#include "vm/jni/script.h"

/* A reference is named by one number. Its low bits are one of these, and the rest an index. */
typedef enum NameKind {
    NAME_NULL,
    NAME_LOCAL,
    NAME_GLOBAL,
    NAME_OUTER, /* of the script that many levels out; the reference there follows */
} NameKind;

enum { NAME_KIND_BITS = 2 };

typedef struct PinnedArray {
    const void *elements;
    void *copy;
} PinnedArray;

typedef struct Script {
    struct Script *outer;
    const Frame *frame; /* the top one, whenever its own native code runs */
    Handle locals;      /* local reference n is the cell at `locals + n` */
    VECTOR(PinnedArray) pinned;
    bool trusts_pinning;
} Script;

typedef struct ActionRow {
    const char *arguments;
    char result;
    Value (*perform)(JNIEnv *env, const Value *arguments);
} ActionRow;

/* By number, with gaps. */
extern const ActionRow action_rows[];
extern const size_t action_limit;

/* These two are called in the script, which is the thread's innermost. */
void script_record_return(Thread *thread, Type type, Value result);
Value script_perform(Thread *thread, const char *result);
