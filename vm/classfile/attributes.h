/* Reads attributes on demand, so that loading a class pays only for what running it needs. */
#pragma once

#include "vm/classfile/class.h"

/* The content of the first attribute of this name, after its length. */
Bytes attribute_find(Attributes attributes, const char *name);
/* The text of an attribute that is one UTF-8 index, such as SourceFile or Signature; or NULL. */
Symbol *attribute_symbol(Attributes attributes, const char *name);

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
/* Both give the entries in class-file order, or NULL when the body has no such table. */
LineEntry *body_lines(const Body *body, Arena *arena, size_t *count);
LocalVariable *body_variables(const Body *body, Arena *arena, size_t *count);
