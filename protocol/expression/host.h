/* What the evaluator needs from the place where it runs: the VM, on raw values, or a debugger,
   over JDWP.

   The evaluator applies every rule of Java. It checks for null, checks array bounds, asks only for
   fields that the object has, and writes or passes only values of the right type. The host checks
   just slots and operands, whose types it alone knows. */
#pragma once

#include "protocol/bytecode/descriptor.h"
#include "protocol/support/vector.h"

/* The host's own handle for a class, the same every time. */
typedef struct HostClass HostClass;
/* The host's own handle for an object, good for one evaluation; 0 is null. */
typedef uint64_t HostObject;

typedef struct HostText {
    const void *units; /* UTF-16 units if wide, and otherwise Latin-1 bytes */
    uint32_t length;
    bool wide;
} HostText;

/* A Java value. In `bits` an integer is extended to 64 bits, and a float has zeros above it. */
typedef struct HostValue {
    Type type;
    /* A String that only the evaluator has, such as a literal. Never given to the host. */
    bool is_text;
    union {
        uint64_t bits;
        int64_t integer; /* boolean, char, byte, short, int and long */
        float as_float;
        double as_double;
        HostObject object;
        const HostText *text;
    };
} HostValue;

/* A field or a method. */
typedef struct HostMember {
    void *handle;
    HostClass *owner;
    const char *name;
    const char *descriptor;
    uint16_t flags; /* as in the class file */
} HostMember;

typedef enum PlaceKind {
    PLACE_SLOT,     /* `index`; `type` is 0 for whatever the slot holds */
    PLACE_OPERAND,  /* `index` from the bottom, where a long or a double is one entry */
    PLACE_FIELD,    /* `field` of `object` */
    PLACE_STATIC,   /* `field` */
    PLACE_ELEMENT,  /* `index` in the array `object` */
    PLACE_VARIABLE, /* the debugger's own variable `index`, of any type, text included */
    /* The rest are only read. */
    PLACE_LENGTH,       /* int: of the array `object` */
    PLACE_OBJECT,       /* reference: the object whose JDWP id is `index` */
    PLACE_CLASS_OBJECT, /* reference: the java.lang.Class of `class` */
    PLACE_EXCEPTION,    /* reference: what is being thrown, or null */
    PLACE_BCI,          /* int: of the frame */
    PLACE_DEPTH,        /* int: how many frames there are from this one outwards */
    PLACE_SPACE,        /* int: 0 if `object` is in eden, 1 in a survivor space, 2 in old */
    PLACE_AGE,          /* int: of `object` */
} PlaceKind;

typedef struct Place {
    PlaceKind kind;
    Type type; /* of what is there */
    uint64_t index;
    HostObject object;
    HostClass *class;
    const HostMember *field;
} Place;

typedef enum CallKind {
    CALL_STATIC,
    CALL_VIRTUAL,
    CALL_SPECIAL, /* exactly this method, as in super.name() */
    CALL_CONSTRUCT,
} CallKind;

typedef struct HostCall {
    CallKind kind;
    HostMember method;
    HostObject receiver;
    const HostValue *arguments; /* each of exactly its parameter's type */
    size_t argument_count;
} HostCall;

typedef struct Evaluation Evaluation;
struct Expression;

/* A function that returns false, or a NULL class_of, has called evaluation_fail; the member
   functions and `supertype` instead give false when `index` is past the end. */
typedef struct ExpressionHost {
    /* Such as "Ljava/lang/String;" or "[I". Names and descriptors live as long as their class. */
    const char *(*descriptor)(Evaluation *, HostClass *);
    /* Index 0 is the superclass, or NULL if there is none; the direct interfaces follow. */
    bool (*supertype)(Evaluation *, HostClass *, size_t index, HostClass **);
    /* Those that the class itself declares. */
    bool (*field)(Evaluation *, HostClass *, size_t index, HostMember *);
    bool (*method)(Evaluation *, HostClass *, size_t index, HostMember *);
    /* The loaded class that `from` sees, or failing that any with this descriptor, or NULL.
       It loads nothing. `from` may be NULL. */
    HostClass *(*find_class)(Evaluation *, HostClass *from, const char *descriptor);
    /* Whether its initialisation has begun. NULL if the host reads no static field. */
    bool (*is_initialized)(Evaluation *, HostClass *);
    HostClass *(*class_of)(Evaluation *, HostObject);
    bool (*read)(Evaluation *, const Place *, HostValue *);
    /* A String's content, which may point into the heap: it is dropped before anything is run. */
    bool (*text)(Evaluation *, HostObject, HostText *);
    /* NULL if `text` is as quick. */
    uint32_t (*text_length)(Evaluation *, HostObject);
    /* A hint that these objects' fields are about to be read. May be NULL. */
    void (*expect_reads)(Evaluation *, const HostObject *, size_t count);
    /* NULL if equal handles are the same thing as the same object. */
    bool (*same_object)(Evaluation *, HostObject, HostObject);
    /* Answers a call without running it, if the method that the receiver selects only returns one
       of its fields. May be NULL. */
    bool (*read_getter)(Evaluation *, const HostMember *method, HostObject receiver, HostValue *);

    /* These change the program or may collect. A host on raw pointers leaves all four NULL; an
       evaluation that comes to need one then fails with `needs_program` set, having changed
       nothing, and can be repeated on a host that has them. */
    bool (*write)(Evaluation *, const Place *, HostValue);
    bool (*call)(Evaluation *, const HostCall *, HostValue *result);
    bool (*new_string)(Evaluation *, const HostText *, HostObject *);
    bool (*new_array)(Evaluation *, HostClass *array_class, int32_t length, HostObject *);
    /* An object for a LAMBDA node. Only the debugger's host has this. */
    bool (*new_lambda)(Evaluation *, const struct Expression *, HostObject *);
} ExpressionHost;

/* One run of the evaluator on one thread. Set the first three, zero the rest, and release the
   arena afterwards; it is only touched by failures, new text and bindings. */
struct Evaluation {
    const ExpressionHost *host;
    void *context;          /* the host's: its thread and frame */
    HostClass *frame_class; /* whose loader resolves names; may be NULL */
    Arena arena;
    const char *error;       /* the first failure, in the arena */
    uint32_t error_position; /* in the source text, counted from 1; 0 if there is none */
    bool needs_program;
    bool is_dump;               /* for the wording of failures */
    bool never_initializes;     /* fail where Java would initialise a class */
    VECTOR(HostValue) bindings; /* by number; of type 0 until they are bound */
};

/* Records the first failure, and returns false. */
bool evaluation_fail(Evaluation *evaluation, const char *format, ...) PRINTF_LIKE(2);

static inline HostValue host_value(Type type, uint64_t bits) {
    return (HostValue){.type = type, .bits = bits};
}

static inline uint16_t text_unit(const HostText *text, size_t index) {
    return text->wide ? ((const uint16_t *)text->units)[index]
                      : ((const uint8_t *)text->units)[index];
}
