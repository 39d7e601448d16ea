/* The user's own formats for classes. A template is text with paths of fields in braces, as in
   "{amount} {currency.code}"; a doubled brace stands for itself. It can run no code. */
#pragma once

#include "debugger/mirror/class.h"

typedef struct UserFormat {
    char *class; /* as it was typed */
    char *template;
} UserFormat;

typedef VECTOR(UserFormat) UserFormats;

/* Replaces any for the same name. Fails, pointing into the template, if that is malformed. */
void formats_set(const char *class, const char *template);
/* NULL removes all. Returns whether there was any. */
bool formats_remove(const char *class);
const UserFormats *formats_all(void);
/* The template of the class, or of its nearest supertype that has one; or NULL. */
const char *formats_find(ClassMirror *class);

/* A template's next piece. */
typedef struct FormatPiece {
    bool is_path;
    const char *text;
} FormatPiece;

FormatPiece formats_take_piece(const char **cursor);
