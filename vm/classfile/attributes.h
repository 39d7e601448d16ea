/* Reads attributes on demand, so that loading a class pays only for what running it needs. */
#pragma once

#include "vm/core/class.h"

/* X(name, the first class-file version in which it means anything) */
#define KNOWN_ATTRIBUTES(X)                    \
    X(Code, 1)                                 \
    X(LineNumberTable, 1)                      \
    X(LocalVariableTable, 1)                   \
    X(StackMapTable, 6)                        \
    X(Signature, 5)                            \
    X(Exceptions, 1)                           \
    X(RuntimeVisibleAnnotations, 5)            \
    X(ConstantValue, 1)                        \
    X(LocalVariableTypeTable, 5)               \
    X(SourceFile, 1)                           \
    X(InnerClasses, 1)                         \
    X(NestHost, 11)                            \
    X(NestMembers, 11)                         \
    X(BootstrapMethods, 7)                     \
    X(EnclosingMethod, 5)                      \
    X(MethodParameters, 1)                     \
    X(Deprecated, 1)                           \
    X(Synthetic, 1)                            \
    X(Record, 16)                              \
    X(PermittedSubclasses, 17)                 \
    X(SourceDebugExtension, 1)                 \
    X(AnnotationDefault, 5)                    \
    X(RuntimeInvisibleAnnotations, 5)          \
    X(RuntimeVisibleParameterAnnotations, 5)   \
    X(RuntimeInvisibleParameterAnnotations, 5) \
    X(RuntimeVisibleTypeAnnotations, 5)        \
    X(RuntimeInvisibleTypeAnnotations, 5)

typedef enum AttributeKind {
#define X(name, since) ATTRIBUTE_##name,
    KNOWN_ATTRIBUTES(X)
#undef X
        ATTRIBUTE_UNKNOWN
} AttributeKind;

/* What the UTF-8 entry at `index` names in a file of this pool's version. */
AttributeKind attribute_kind(const ConstantPool *pool, unsigned index);

/* The content of the first attribute of this name, after its length. The parser has checked it,
   except for annotations and StackMapTable; one too new for its class file counts as absent. */
Bytes attribute_find(Attributes attributes, const char *name);
/* The first byte after the list. */
const uint8_t *attributes_end(Attributes attributes);
/* The text of an attribute that is one UTF-8 index, such as SourceFile or Signature; or NULL. */
Symbol *attribute_symbol(Attributes attributes, const char *name);
/* Whether an attribute that is a list of classes, such as NestMembers, has one of this name. */
bool attribute_lists_class(Attributes attributes, const char *name, const Symbol *class_name);

typedef struct LineEntry {
    uint16_t start;
    uint16_t line;
} LineEntry;

typedef struct LocalVariable {
    uint16_t start;
    uint16_t length;
    uint16_t slot;
    Symbol *name;
    Symbol *descriptor;
    Symbol *signature; /* the generic one, or NULL */
} LocalVariable;

/* -1 when unknown. */
int body_line_at(const Body *body, unsigned bci);
/* Of several entries for one offset, a stack trace takes the first and a debugger the last. */
int body_debug_line_at(const Body *body, unsigned bci);
/* Both give the entries in class-file order, or NULL when the body has no such table. */
LineEntry *body_lines(const Body *body, Arena *arena, size_t *count);
LocalVariable *body_variables(const Body *body, Arena *arena, size_t *count);
