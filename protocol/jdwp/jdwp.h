/* The names and values that both ends of a JDWP connection share. */
#pragma once

#include "protocol/jdwp/tables.h"
#include "protocol/support/base.h"

enum {
    JDWP_HEADER_SIZE = 11,
    JDWP_REPLY_FLAG = 0x80,
    JDWP_ID_SIZE = 8,
    JDWP_EVENT_COMPOSITE = 64 << 8 | 100,
    JDWP_VITRO_REVISION = 1,
};

/* The longest command that a server accepts. */
#define JDWP_COMMAND_LIMIT (256 * MIB)

enum {
#define X(name, number) JDWP_SET_##name = (number),
    JDWP_COMMAND_SETS(X)
#undef X
};

typedef enum JdwpCommand {
#define X(set, name, number, needs, request, reply) \
    JDWP_##set##_##name = JDWP_SET_##set << 8 | (number),
    JDWP_COMMANDS(X) JDWP_HISTORY_COMMANDS(X)
#undef X
} JdwpCommand;

typedef enum JdwpError {
#define X(name, number, meaning) JDWP_ERROR_##name = (number),
    JDWP_ERRORS(X)
#undef X
} JdwpError;

#define JDWP_OK JDWP_ERROR_NONE

/* Returns from the calling function unless the call succeeds. */
#define JDWP_TRY(call)             \
    do {                           \
        JdwpError tried_ = (call); \
        if (tried_ != JDWP_OK) {   \
            return tried_;         \
        }                          \
    } while (0)

typedef enum JdwpEventKind {
#define X(name, number, layout) JDWP_EVENT_##name = (number),
    JDWP_EVENT_KINDS(X)
#undef X
} JdwpEventKind;

/* What Vitro's messages call a virtual thread that has no name, given its Thread.threadId. */
#define UNNAMED_VIRTUAL_THREAD "VirtualThread[#%lld]"

typedef enum JdwpModifierKind {
#define X(name, number, layout) JDWP_MODIFIER_##name = (number),
    JDWP_MODIFIER_KINDS(X)
#undef X
} JdwpModifierKind;

typedef enum JdwpTag {
#define X(name, letter, size) JDWP_TAG_##name = (letter),
    JDWP_TAGS(X)
#undef X
} JdwpTag;

typedef enum JdwpTypeTag { JDWP_TYPE_CLASS = 1, JDWP_TYPE_INTERFACE, JDWP_TYPE_ARRAY } JdwpTypeTag;

typedef enum JdwpSuspendPolicy {
    JDWP_SUSPEND_NONE,
    JDWP_SUSPEND_THREAD,
    JDWP_SUSPEND_ALL
} JdwpSuspendPolicy;

typedef enum JdwpThreadStatus {
    JDWP_THREAD_NOT_STARTED = -1,
    JDWP_THREAD_ZOMBIE,
    JDWP_THREAD_RUNNING,
    JDWP_THREAD_SLEEPING,
    JDWP_THREAD_MONITOR,
    JDWP_THREAD_WAIT,
} JdwpThreadStatus;

enum {
    JDWP_CLASS_VERIFIED = 1,
    JDWP_CLASS_PREPARED = 2,
    JDWP_CLASS_INITIALIZED = 4,
    JDWP_CLASS_ERROR = 8
};
enum { JDWP_STEP_MIN, JDWP_STEP_LINE };
enum { JDWP_STEP_INTO, JDWP_STEP_OVER, JDWP_STEP_OUT };
enum {
    JDWP_INVOKE_SINGLE_THREADED = 1,
    JDWP_INVOKE_NONVIRTUAL = 2,
    JDWP_INVOKE_WITHOUT_EVENT = 1 << 16, /* Vitro's own */
};

/* The rest are Vitro's own. */
typedef enum JdwpTier {
    JDWP_TIER_INTERPRETED,
    JDWP_TIER_COMPILED,
    JDWP_TIER_INLINED,
    JDWP_TIER_NATIVE
} JdwpTier;

/* How work came to another thread. */
typedef enum JdwpHandoverKind {
    JDWP_HANDOVER_STARTED,
    JDWP_HANDOVER_SUBMITTED,
    JDWP_HANDOVER_SCHEDULED,
    JDWP_HANDOVER_FORKED,
    JDWP_HANDOVER_CHAINED,
} JdwpHandoverKind;

/* Bits, so that a query can name several. */
typedef enum JdwpSpace {
    JDWP_SPACE_EDEN = 1,
    JDWP_SPACE_SURVIVOR = 2,
    JDWP_SPACE_YOUNG = 3,
    JDWP_SPACE_OLD = 4,
    JDWP_SPACE_ALL = 7,
} JdwpSpace;

/* Beside those bits in a query: only objects that came after the mark. */
enum { JDWP_SINCE_MARK = 8 };

typedef enum JdwpRootKind {
    JDWP_ROOT_NONE, /* the object is unreachable */
    JDWP_ROOT_SLOT,
    JDWP_ROOT_OPERAND,
    JDWP_ROOT_MONITOR,
    JDWP_ROOT_STATIC_FIELD,
    JDWP_ROOT_JNI_LOCAL,
    JDWP_ROOT_JNI_GLOBAL,
    JDWP_ROOT_THREAD,
    JDWP_ROOT_CLASS,
    JDWP_ROOT_VM,
} JdwpRootKind;

enum {
    JDWP_ACCESS_READ = 1,
    JDWP_ACCESS_WRITE = 2,
    JDWP_ACCESS_CHANGE = 4,
    JDWP_ACCESS_SCOPE_ENDED = 8
};
enum { JDWP_MESSAGE_PRINTED, JDWP_MESSAGE_FAILED, JDWP_MESSAGE_HELD };

enum { JDWP_EDGE_START, JDWP_EDGE_END, JDWP_EDGE_EXIT };
/* What VitroHistory.Now says of a moment. */
enum {
    JDWP_HISTORY_LIVE = 1,
    JDWP_HISTORY_AT_START = 2,
    JDWP_HISTORY_AT_END = 4,
    JDWP_HISTORY_CHANGED = 8,
    JDWP_HISTORY_BACKWARD = 16,
};

/* 0 is null, or none. */
typedef uint64_t JdwpId;

/* What the standard commands give for a released slot: a string that says so. No target counts so
   far, and a JSON number still holds it exactly. */
#define JDWP_RELEASED_OBJECT (((JdwpId)1 << 53) - 1)

/* `bits` is an id, a float's or double's bits, or an integer extended as Java would. */
typedef struct JdwpValue {
    JdwpTag tag;
    uint64_t bits;
} JdwpValue;

/* All zeroes is no location. The offset is -1 in a native method. */
typedef struct JdwpLocation {
    JdwpTypeTag type_tag;
    JdwpId class_id;
    JdwpId method;
    int64_t offset;
} JdwpLocation;

/* Borrowed bytes, with no NUL after them. */
typedef struct JdwpBytes {
    const char *bytes;
    size_t length;
} JdwpBytes;

static inline JdwpBytes text_bytes(const char *text) {
    return (JdwpBytes){text, strlen(text)};
}

/* Only the members that the kind's layout names are used. */
typedef struct JdwpEvent {
    JdwpEventKind kind;
    int32_t request;
    JdwpId thread;               /* t */
    JdwpLocation location;       /* L */
    JdwpLocation catch_location; /* K */
    JdwpTypeTag type_tag;        /* C */
    JdwpId class_id;             /* C */
    JdwpId field;                /* f */
    JdwpValue object;            /* T */
    JdwpValue value;             /* v */
    JdwpValue old_value;         /* w */
    JdwpBytes text;              /* s */
    uint8_t flag;                /* b */
    int32_t number;              /* i */
    int64_t amount;              /* l */
    int64_t second_amount;       /* k */
} JdwpEvent;

typedef struct JdwpModifier {
    JdwpModifierKind kind;
    JdwpId thread;         /* t */
    JdwpId class_id;       /* c */
    JdwpId field;          /* f */
    JdwpId object;         /* o */
    JdwpLocation location; /* L */
    JdwpBytes text;        /* s, x */
    int32_t number;        /* i: a count, a step's size, an index or a frame's depth */
    int32_t second_number; /* j: a step's depth or a slot */
    uint8_t flag;          /* b: caught, or the JDWP_ACCESS bits */
    uint8_t second_flag;   /* y: uncaught */
} JdwpModifier;

typedef struct JdwpCommandInfo {
    const char *name;
    bool needs_live_target;
    const char *request;
    const char *reply;
} JdwpCommandInfo;

typedef struct JdwpKindInfo {
    const char *name;
    const char *layout;
} JdwpKindInfo;

/* These give a null name for an unknown number. */
JdwpCommandInfo jdwp_command_info(unsigned command);
JdwpKindInfo jdwp_event_info(unsigned kind);
JdwpKindInfo jdwp_modifier_info(unsigned kind);

const char *jdwp_error_name(JdwpError error);
const char *jdwp_error_text(JdwpError error);
/* The nearest error that a standard client understands. */
JdwpError jdwp_standard_error(JdwpError error);
/* -1 for an unknown tag. */
int jdwp_tag_size(unsigned tag);
/* True for the standard tags that carry an object id. */
bool jdwp_tag_is_object(unsigned tag);
