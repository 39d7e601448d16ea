/* A command's result is a JSON tree. These build and read it; keys are string literals. */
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
/* Makes the object the event for something that a program has printed. */
void put_output_event(cJSON *event, const char *stream, const char *text, size_t length);

cJSON *append_object(cJSON *list);
void append_text(cJSON *list, const char *text);

const cJSON *item_at(const cJSON *object, const char *key);
/* Present and not null. */
bool has(const cJSON *object, const char *key);
bool has_items(const cJSON *object, const char *key);
bool flag_of(const cJSON *object, const char *key);
long long number_of(const cJSON *object, const char *key);

#define JSON_EACH(item, list) \
    for (const cJSON *item = (list) ? (list)->child : NULL; item; item = item->next)
