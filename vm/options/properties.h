/* The system properties that the VM hands to the library, gathered while options are parsed. */
#pragma once

#include "vm/options/options.h"

/* Replaces any earlier value. Both strings must live for ever. */
void property_set(const char *key, const char *value);
/* For -D, which cannot change what describes the VM or stands for another option. */
void property_set_by_user(const char *key, const char *value);
/* Sets the first free one of KEY.0, KEY.1 and so on. */
void property_add_numbered(const char *key, const char *value);

void properties_append_boot_path(const char *path);

/* Finds the JDK, and sets the VM's own properties. False with the reason printed. */
bool properties_set_defaults(void);
/* Those that depend on other options. */
void properties_finish(void);
