/* The boot loader's class files in a recording. A replay finds them by name, since when the VM
   loads a class is its own affair. Any thread may call these. */
#pragma once

#include "protocol/recording/fields.h"
#include "vm/core/types.h"

typedef struct BootFile {
    Bytes bytes;        /* never freed; absent when there is no such class */
    const char *source; /* NULL for the module image */
} BootFile;

void class_file_record(const Symbol *name, BootFile file);

/* Takes in an event. False if its fields are not those of a class file. */
bool class_file_absorb(Fields fields);
/* What the events that have been read say of the class, or NULL if they say nothing. */
const BootFile *class_file_find(const Symbol *name);
/* The same, but it reads ahead to the recording's end if it must. */
const BootFile *class_file_search(const Symbol *name);
