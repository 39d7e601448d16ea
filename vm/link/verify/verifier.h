/* What the parts of the verifier share.

   There are two drivers. The checker passes once over the code and compares it with its
   StackMapTable; for older files, inference runs the dataflow of flow.h. Both apply the same rule
   to each instruction. A refusal, or an exception from loading a class, jumps back to verify.c, so
   all memory comes from arenas. Programs can tell which classes get loaded, so those are HotSpot's.
 */
#pragma once

#include <setjmp.h>

#include "vm/classfile/flow.h"

/* A reference's detail is its place in the verifier's `types`, where these come first. */
#define WELL_KNOWN_TYPES(X)             \
    X(OBJECT, "java/lang/Object")       \
    X(THROWABLE, "java/lang/Throwable") \
    X(STRING, "java/lang/String")       \
    X(CLASS, "java/lang/Class")

enum {
    DETAIL_NULL,
#define X(name, text) DETAIL_##name,
    WELL_KNOWN_TYPES(X)
#undef X
};

enum {
    CELL_NULL = KIND_REFERENCE,
    CELL_UNINITIALIZED_THIS = DETAIL_THIS << CELL_KIND_BITS | KIND_UNINITIALIZED,
#define X(name, text) CELL_##name = DETAIL_##name << CELL_KIND_BITS | KIND_REFERENCE,
    WELL_KNOWN_TYPES(X)
#undef X
};

typedef struct NamedType {
    const char *text; /* an internal name or an array's descriptor, not terminated */
    uint32_t length;
    Class *class;   /* NULL until it had to be loaded */
    Cell component; /* 0 until needed, as is the next */
    Cell array;
} NamedType;

/* A descriptor's types, one cell for each value. A field has only a result; void is KIND_UNSET. */
typedef struct Signature {
    Cell result;
    uint16_t count;
    uint16_t slots;
    Cell parameters[];
} Signature;

/* A frame of a StackMapTable. */
typedef struct Declared {
    FlowState *state;
    unsigned slot_count;
    unsigned bci;
} Declared;

typedef struct Verifier {
    Flow flow; /* first, so that inference finds the verifier from it */
    Thread *thread;
    Class *class;
    ConstantPool *pool;
    bool inferring;
    const char *error_class;   /* of the last refusal */
    const char *error_message; /* of the first, which says more if inference was tried next */
    jmp_buf escape;

    Arena arena;
    VECTOR(NamedType) types;
    Table type_places; /* a name's hash, or the next free key after it -> its place */
    Cell self;
    Cell *class_types;            /* by the pool index of the name, 0 until needed */
    const Signature **signatures; /* by that of the descriptor */

    /* The method in hand. */
    Arena method_arena;
    const Body *body;
    Cell result;
    bool *starts;         /* by offset: whether an instruction starts there */
    Declared **declared;  /* by offset */
    HandlerGroups groups; /* each has seen the last state that fitted its handlers */
    size_t state_count;   /* kept by the checker */
    size_t work;          /* in cells visited, roughly */
    FlowState *state;
    Cell *operands; /* the state's */
    unsigned bci;
    unsigned first_depth; /* before the instruction */
    unsigned slot_count;  /* in use, as messages show it */
} Verifier;

/* ---- types.c ---- */

void types_initialize(Verifier *verifier);
Cell type_of_text(Verifier *verifier, const char *text);
/* Of the class entry at this index. */
Cell type_of_class(Verifier *verifier, unsigned index);
/* Of the UTF-8 entry at this index, a field's descriptor or a method's. */
const Signature *signature_at(Verifier *verifier, unsigned index);

static inline const NamedType *type_name(const Verifier *verifier, Cell type) {
    return &verifier->types.items[cell_detail(type)];
}

/* The second cell of a long or double. */
static inline Cell type_upper(Cell type) {
    return cell_of(KIND_UPPER, type);
}

/* 0 for anything but an array. */
unsigned type_dimensions(const Verifier *verifier, Cell type);
/* The first letter of the descriptor of an array's elements; 0 for anything else. */
char type_element_letter(const Verifier *verifier, Cell type);
Cell type_component(Verifier *verifier, Cell array);
Cell type_array_of(Verifier *verifier, Cell component);
bool type_names_class(const Verifier *verifier, Cell type, const Class *class);
bool type_accepts_slowly(Verifier *verifier, Cell wanted, Cell given);
/* The nearest common supertype of two references. */
Cell type_merge(Verifier *verifier, Cell first, Cell second);

static inline bool type_accepts(Verifier *verifier, Cell wanted, Cell given) {
    return wanted == given || wanted == KIND_UNSET || type_accepts_slowly(verifier, wanted, given);
}

/* ---- report.c ---- */

typedef struct Fault {
    const char *message;
    const char *old_message; /* inference's, if it differs */
    const char *reason;      /* NULL for a fault in the bytecode itself */
    bool shows_frame;
    const Declared *declared;
} Fault;

#define REFUSE(verifier, ...) refuse(verifier, &(Fault){.message = __VA_ARGS__})
#define TEXT(verifier, ...) arena_format(&(verifier)->arena, __VA_ARGS__)

_Noreturn void refuse(Verifier *verifier, const Fault *fault);
/* As a ClassFormatError. */
_Noreturn void refuse_format(Verifier *verifier, const char *message);
/* With an exception already pending. */
_Noreturn void verifier_abandon(Verifier *verifier);
/* Of the operand just popped. */
_Noreturn void refuse_operand(Verifier *verifier, const char *wanted, const char *message,
                              const char *old_message);

const char *type_text(Verifier *verifier, Cell type);
/* A type and where it is: "integer (current frame, locals[1])". */
const char *cell_text(Verifier *verifier, const FlowState *state, unsigned index);
const char *mismatch_text(Verifier *verifier, const char *given, const char *wanted);

/* ---- operands.c: what holds of instructions wherever control goes ---- */

/* As bytecode_decode, but a target outside the code is left for a later check. */
bool decode_leniently(const Body *body, unsigned bci, Bytecode *instruction);
void find_instructions(Verifier *verifier);
void check_handlers(Verifier *verifier);
void check_operands(Verifier *verifier, const Bytecode *instruction);
Cell handler_type(Verifier *verifier, const ExceptionHandler *handler);

static inline bool starts_instruction(const Verifier *verifier, uint32_t bci) {
    return bci < verifier->body->code_length && verifier->starts[bci];
}

/* ---- rules.c and members.c: what each instruction does to types ---- */

void apply_rule(Verifier *verifier, const Bytecode *instruction);
void apply_field_rule(Verifier *verifier, const Bytecode *instruction);
void apply_invoke_rule(Verifier *verifier, const Bytecode *instruction);

/* ---- complexity.c: these refuse a method that needs too much memory or time ---- */

void check_state_count(Verifier *verifier, size_t state_count);
void count_work(Verifier *verifier, size_t cells);
/* Of merging a state into the list `others` of a flow. */
void count_arrival(Verifier *verifier, const FlowState *state, const FlowState *others);
/* For a method that has passed the checker, whose frame maps are then made at any time. */
void check_map_complexity(Verifier *verifier, size_t frame_count);

/* ---- The drivers ---- */

/* stack_map.c: fills `declared`, starting from the state at the method's entry, and counts them. */
unsigned read_stack_map(Verifier *verifier);
void check_method(Verifier *verifier);
void infer_method(Verifier *verifier);

static inline void verifier_use_state(Verifier *verifier, FlowState *state) {
    verifier->state = state;
    verifier->operands = state->cells + verifier->body->max_slots;
}
