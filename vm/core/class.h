/* Class metadata. It lies outside the Java heap, never moves, and dies with its class.
   "Parsed" members are filled by the parser, the others by vm/link unless a comment names a part.
 */
#pragma once

#include "vm/core/pool.h"

/* What the library's annotations tell the VM. Only privileged classes have them. */
enum MemberTraits {
    TRAIT_HIDDEN = 1 << 0, /* also on every method of a hidden class */
    TRAIT_CALLER_SENSITIVE = 1 << 1,
    TRAIT_FORCE_INLINE = 1 << 2,
    TRAIT_DONT_INLINE = 1 << 3,
    TRAIT_LAMBDA_FORM = 1 << 4,
    TRAIT_RESERVED_STACK = 1 << 5,
    TRAIT_INTRINSIC = 1 << 6,
    TRAIT_SCOPED = 1 << 7,
    TRAIT_STABLE = 1 << 8,
};

/* A checked list of attributes, in place in its class file; attributes.h reads it. */
typedef struct Attributes {
    ConstantPool *pool;
    const uint8_t *list; /* at the count; NULL when there is no class file */
} Attributes;

struct Field {
    /* Parsed. */
    Class *holder;
    Symbol *name;
    Symbol *descriptor;
    Attributes attributes;
    uint16_t access;
    uint16_t traits;
    uint16_t constant_value; /* a static field's pool index, or 0 */
    Type type;

    uint32_t offset; /* in an instance, or for a static field in the holder's mirror */
    void *debug;     /* vm/debug's; NULL unless the field is watched */
};

typedef struct ExceptionHandler {
    uint16_t start;
    uint16_t end;
    uint16_t target;
    uint16_t class_index; /* 0 catches everything */
} ExceptionHandler;

/* One immutable version of a method's code. Frames point here, so a hot swap leaves them alone. */
struct Body {
    /* Parsed. */
    Method *method;
    const uint8_t *code; /* the original bytecode */
    ExceptionHandler *handlers;
    Attributes attributes; /* the Code attribute's own; its pool is the code's pool */
    uint16_t code_length;
    uint16_t handler_count;
    uint16_t max_slots;
    uint16_t max_stack;

    Instruction *_Atomic instructions; /* vm/interp's, decoded at the first call */
    Probe *_Atomic *_Atomic probes;    /* vm/interp's; NULL until one is set */
    struct FrameMaps *_Atomic maps;    /* frame_map.c's */
    struct Compilations *compilations; /* vm/jit's */
    Body *previous;                    /* the newest replaced version that is still there */
    bool is_obsolete;                  /* vm/debug's; see bodies.h */
};

/* How the interpreter enters a method. */
typedef enum __attribute__((packed)) MethodEntry {
    ENTRY_UNPREPARED, /* the first call chooses one of the others */
    ENTRY_INTERPRETED,
    ENTRY_COMPILED,
    ENTRY_BUILTIN,
    ENTRY_NATIVE,
    ENTRY_ABSTRACT,
    ENTRY_REMOVED, /* continues in an inherited namesake, or throws NoSuchMethodError */
    /* Method-handle plumbing, which has no frame. There is one Method for each descriptor. */
    ENTRY_INVOKE_BASIC, /* continues in receiver.form.vmentry */
    ENTRY_LINK_DIRECT,  /* drops a trailing MemberName and continues in its target */
    ENTRY_LINK_VIRTUAL, /* the same, with the target selected by the receiver */
} MethodEntry;

/* A native method that runs inside the VM; see jdk/builtin.h. */
typedef Value (*Builtin)(Thread *thread, Value *slots);

/* Whether the class's newest version has the method; see link/swap_methods.h. */
typedef enum __attribute__((packed)) MethodPresence {
    METHOD_CURRENT,
    METHOD_RETAINED, /* a lambda's, which only the old code and its objects still call */
    METHOD_REMOVED,  /* no lookup finds it, though frames may still run it */
} MethodPresence;

enum { NOT_IN_TABLE = -1 };

struct Method {
    Body *body; /* parsed; the current version, NULL when native or abstract */
    _Atomic MethodEntry entry;

    /* Parsed. */
    Type result;
    uint16_t argument_slots; /* with the receiver */
    uint16_t access;
    uint16_t traits;
    Class *holder;
    Symbol *name;
    Symbol *descriptor;
    Attributes attributes;
    uint16_t descriptor_index; /* in the attributes' pool */
    uint16_t index;            /* among its holder's methods */

    /* The place in the vtable, or for an interface's method in its itable. NOT_IN_TABLE when
       nothing can override the method. */
    int32_t table_index;
    _Atomic bool probed; /* vm/debug wants this native method's entry and exit */
    /* vm/jit's: a linked class overrides it; some code has relied on none doing so. */
    bool overridden;
    bool assumed_final;
    MethodPresence presence;
    Builtin builtin;
    struct NativeBinding *native; /* vm/jdk's */
    void *compiled_entry;         /* vm/jit's: where compiled callers go */
};

typedef enum __attribute__((packed)) ClassState {
    CLASS_PARSED,
    CLASS_LOADED, /* has its supertypes, layout and mirror */
    CLASS_LINKED, /* verified, with dispatch tables */
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
    CLASS_FAILED,
} ClassState;

/* What the collector must know about instances. */
typedef enum __attribute__((packed)) Shape {
    SHAPE_INSTANCE,
    SHAPE_REFERENCE, /* a java.lang.ref.Reference; reference_offsets leaves out the referent */
    SHAPE_LOADER,    /* a ClassLoader, which keeps the classes of its Loader alive */
    SHAPE_MIRROR,    /* a java.lang.Class, which holds statics and keeps its class alive */
    SHAPE_OBJECT_ARRAY,
    SHAPE_PRIMITIVE_ARRAY,
} Shape;

typedef enum __attribute__((packed)) Strength {
    STRENGTH_STRONG,
    STRENGTH_SOFT,
    STRENGTH_WEAK,
    STRENGTH_FINAL,
    STRENGTH_PHANTOM,
} Strength;

typedef struct InterfaceTable {
    Class *interface;
    Method *_Atomic *methods; /* by table_index; NULL until first selected */
} InterfaceTable;

enum { DISPLAY_SIZE = 8, MOST_DIMENSIONS = 255 };

/* A class, interface, array class or primitive type. Its address fits in 31 bits. */
struct Class {
    /* display[n] is the superclass at depth n. A type with display_index == DISPLAY_SIZE is in no
       display, and is found by a search whose last success is kept in `last_supertype`. */
    Class *display[DISPLAY_SIZE];
    Class *_Atomic last_supertype;
    uint8_t display_index;
    _Atomic ClassState state;
    Shape shape;
    Strength strength;
    Type type;             /* TYPE_REFERENCE except for primitive types */
    Type element_type;     /* arrays only */
    uint8_t element_shift; /* log2 of the element's size */
    uint8_t dimensions;
    uint32_t instance_size;
    uint32_t reference_count;
    uint32_t *reference_offsets; /* of an instance's reference fields, inherited ones included */
    Method **vtable;
    InterfaceTable *itables; /* every interface implemented, directly or not; ends at a NULL one */
    Class *component;
    Handle mirror; /* a class root */

    /* Parsed. */
    Symbol *name; /* internal form; a hidden class's, "a/B.0x...", and an array's are borrowed */
    ConstantPool *pool;
    Attributes attributes;
    Field *fields;                   /* in declaration order */
    Method **methods;                /* in declaration order; a hot swap may append */
    struct MemberTable *field_table; /* NULL unless there are many, as is the next */
    struct MemberTable *method_table;
    uint16_t *interface_indexes;
    uint16_t super_index;
    uint16_t interface_count;
    uint16_t field_count;
    uint16_t method_count;
    uint16_t access;
    uint16_t major_version;
    uint16_t minor_version;

    const Symbol *source; /* its jar or folder, as a URL; only where births are kept */
    Class *super;
    Class **interfaces; /* the direct ones */
    Class *_Atomic array_class;
    Class *_Atomic nest_host; /* access.c's; NULL until asked for */
    Loader *loader;
    Package *package; /* an array's is its element's; NULL for primitives and their arrays */
    Thread *initializer;
    Handle initialization_error;
    uint32_t vtable_length;
    uint32_t fields_end; /* where a subclass's fields may start */
    uint32_t mirror_size;
    uint32_t static_reference_count;
    uint32_t redefinitions;
    uint32_t ordinal; /* see births_give_ordinal */
    bool hidden;
    bool weakly_held; /* a hidden class that may die before its loader */
    bool trusted;     /* needs no verification */
    bool magic;       /* a generated reflection accessor, which may access anything */
    bool finalizable;
    bool overridden_by_agent; /* its class file came from a transformer */

    Arena arena;         /* taken from through metaspace_allocate once the class is loaded */
    uint32_t first_root; /* vm/heap's */
    bool marked;         /* vm/heap's */
    struct Hierarchy *hierarchy; /* vm/jit's */
    Object *stand_in;            /* vm/jit's too: a blank instance outside the heap, or NULL */
    Symbol *_Atomic descriptor;  /* vm/debug's; NULL until a condition has needed it */
};

static inline bool class_is_interface(const Class *class) {
    return class->access & ACC_INTERFACE;
}

static inline bool class_is_array(const Class *class) {
    return class->dimensions;
}

static inline bool class_is_primitive(const Class *class) {
    return class->type != TYPE_REFERENCE;
}

/* Through `super`, so that it also holds for a class that is still being defined. */
static inline bool class_extends(const Class *class, const Class *ancestor) {
    while (class && class != ancestor) {
        class = class->super;
    }
    return class;
}

static inline bool method_is_current(const Method *method) {
    return method->presence == METHOD_CURRENT;
}

static inline bool method_is_static(const Method *method) {
    return method->access & ACC_STATIC;
}

/* It can override, and but for `final` be overridden. */
static inline bool method_is_virtual(const Method *method) {
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && method->name->text[0] != '<' &&
           method_is_current(method);
}

static inline bool field_is_static(const Field *field) {
    return field->access & ACC_STATIC;
}

static inline ConstantPool *body_pool(const Body *body) {
    return body->attributes.pool;
}

/* A version that a hot swap has replaced or removed. */
static inline bool body_is_obsolete(const Body *body) {
    return body->method->body != body || body->method->presence == METHOD_REMOVED;
}

static inline bool class_is_initialized(const Class *class) {
    return atomic_load_explicit(&class->state, memory_order_acquire) == CLASS_INITIALIZED;
}

enum { MAXIMUM_ARGUMENTS = 256 };
