/* A Maven or Gradle project, as far as the usual layout of its folders tells. Nothing is built or
   evaluated, so this works before the tool has run. */
#pragma once

#include "debugger/symbols/class_path.h"

typedef struct ProjectSource {
    const char *path;
    const char *name; /* of the class that its place suggests, as in "shop.Cart" */
} ProjectSource;

typedef VECTOR(ProjectSource) ProjectSources;

/* The root, and the folders below it that have a build file or sources of their own. */
WordList project_modules(const char *root);
ProjectSources project_sources(const char *root);
/* Adds the classes that the last build has left. */
void project_add_classes(const char *root, ClassPath *path);
