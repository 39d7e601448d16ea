#include "debugger/support/result.h"

#include "debugger/support/scratch.h"

static void delete_tree(void *tree) {
    cJSON_Delete(tree);
}

cJSON *result_new(void) {
    return scratch_own(cJSON_CreateObject(), delete_tree);
}

static cJSON *put(cJSON *object, const char *key, cJSON *item) {
    cJSON_AddItemToObjectCS(object, key, item);
    return item;
}

void put_string(cJSON *object, const char *key, const char *text) {
    put(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

void put_integer(cJSON *object, const char *key, int64_t number) {
    put(object, key, cJSON_CreateNumber((double)number));
}

void put_optional(cJSON *object, const char *key, int64_t number) {
    put(object, key, number < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)number));
}

void put_flag(cJSON *object, const char *key, bool flag) {
    put(object, key, cJSON_CreateBool(flag));
}

cJSON *put_object(cJSON *object, const char *key) {
    return put(object, key, cJSON_CreateObject());
}

cJSON *put_list(cJSON *object, const char *key) {
    return put(object, key, cJSON_CreateArray());
}

void put_output_event(cJSON *event, const char *stream, const char *text, size_t length) {
    put_string(event, "event", "output");
    put_string(event, "stream", stream);
    cJSON_AddItemToObjectCS(event, "text", json_utf8(text, length));
}

cJSON *append_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

void append_text(cJSON *list, const char *text) {
    cJSON_AddItemToArray(list, cJSON_CreateString(text));
}

const cJSON *item_at(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

bool has(const cJSON *object, const char *key) {
    return item_at(object, key) && !cJSON_IsNull(item_at(object, key));
}

bool has_items(const cJSON *object, const char *key) {
    return item_at(object, key) && item_at(object, key)->child;
}

bool flag_of(const cJSON *object, const char *key) {
    return cJSON_IsTrue(item_at(object, key));
}

long long number_of(const cJSON *object, const char *key) {
    return cJSON_IsNumber(item_at(object, key)) ? (long long)item_at(object, key)->valuedouble : 0;
}
