/* Reads the arguments of a request. One of the wrong type fails, with its name; null counts as
   absent. */
#pragma once

#include "debugger/support/result.h"
#include "debugger/support/words.h"

const char *required_text(const cJSON *arguments, const char *key);
/* NULL if it is absent or empty. */
const char *optional_text(const cJSON *arguments, const char *key);
/* The protocol's integers have 32 bits. */
int32_t required_integer(const cJSON *arguments, const char *key);
int32_t optional_integer(const cJSON *arguments, const char *key, int32_t otherwise);
/* Not negative, and zero if it is absent. */
int32_t optional_count(const cJSON *arguments, const char *key);
bool optional_flag(const cJSON *arguments, const char *key, bool otherwise);
const cJSON *required_object(const cJSON *arguments, const char *key);
/* These two give NULL if it is absent. */
const cJSON *optional_object(const cJSON *arguments, const char *key);
const cJSON *optional_list(const cJSON *arguments, const char *key);
/* A list of strings, or one string that is split as a shell would. */
WordList optional_words(const cJSON *arguments, const char *key);
