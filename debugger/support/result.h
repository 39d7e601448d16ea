/* A command's result is a JSON tree. These build it; keys are string literals. */
#pragma once

#include "protocol/json/json.h"

/* An empty object that the scratch scope deletes. */
cJSON *result_new(void);

/* NULL gives JSON's null. */
void put_string(cJSON *object, const char *key, const char *text);
void put_integer(cJSON *object, const char *key, int64_t number);
/* A negative number gives JSON's null. */
void put_optional(cJSON *object, const char *key, int64_t number);
void put_flag(cJSON *object, const char *key, bool flag);
cJSON *put_object(cJSON *object, const char *key);
cJSON *put_list(cJSON *object, const char *key);

cJSON *append_object(cJSON *list);
void append_text(cJSON *list, const char *text);
