#include "debugger/dap/arguments.h"

static const cJSON *checked(const cJSON *arguments, const char *key,
                            cJSON_bool (*is_of_type)(const cJSON *), const char *type) {
    if (!has(arguments, key)) {
        return NULL;
    }
    if (!is_of_type(item_at(arguments, key))) {
        fail("\"%s\" must be %s.", key, type);
    }
    return item_at(arguments, key);
}

static void expect_present(const cJSON *arguments, const char *key) {
    if (!has(arguments, key)) {
        fail("The request lacks \"%s\".", key);
    }
}

const char *required_text(const cJSON *arguments, const char *key) {
    expect_present(arguments, key);
    return optional_text(arguments, key) ? optional_text(arguments, key) : "";
}

const char *optional_text(const cJSON *arguments, const char *key) {
    const cJSON *item = checked(arguments, key, cJSON_IsString, "a string");
    return item && *item->valuestring ? item->valuestring : NULL;
}

/* cJSON clamps `valueint` to the range of an int. */
static cJSON_bool is_integer(const cJSON *item) {
    return cJSON_IsNumber(item) && item->valuedouble == item->valueint;
}

int32_t required_integer(const cJSON *arguments, const char *key) {
    expect_present(arguments, key);
    return optional_integer(arguments, key, 0);
}

int32_t optional_integer(const cJSON *arguments, const char *key, int32_t otherwise) {
    const cJSON *item = checked(arguments, key, is_integer, "an integer of 32 bits");
    return item ? item->valueint : otherwise;
}

int32_t optional_count(const cJSON *arguments, const char *key) {
    int32_t count = optional_integer(arguments, key, 0);
    if (count < 0) {
        fail("\"%s\" cannot be negative.", key);
    }
    return count;
}

bool optional_flag(const cJSON *arguments, const char *key, bool otherwise) {
    const cJSON *item = checked(arguments, key, cJSON_IsBool, "true or false");
    return item ? cJSON_IsTrue(item) : otherwise;
}

const cJSON *required_object(const cJSON *arguments, const char *key) {
    expect_present(arguments, key);
    return optional_object(arguments, key);
}

/* Lua and Lisp have one value for the empty object and the empty list. */
static bool is_empty(const cJSON *item) {
    return (cJSON_IsObject(item) || cJSON_IsArray(item)) && !item->child;
}

const cJSON *optional_object(const cJSON *arguments, const char *key) {
    const cJSON *item = item_at(arguments, key);
    return is_empty(item) ? item : checked(arguments, key, cJSON_IsObject, "an object");
}

const cJSON *optional_list(const cJSON *arguments, const char *key) {
    const cJSON *item = item_at(arguments, key);
    return is_empty(item) ? item : checked(arguments, key, cJSON_IsArray, "a list");
}

WordList optional_words(const cJSON *arguments, const char *key) {
    WordList words = {0};
    const char *line = cJSON_GetStringValue(item_at(arguments, key));
    if (line) {
        for (line = skip_blanks(line); *line;) {
            SCRATCH_PUSH(&words, take_argument(&line));
        }
        return words;
    }
    const cJSON *list = optional_list(arguments, key);
    JSON_EACH (item, list) {
        if (!cJSON_IsString(item)) {
            fail("\"%s\" must be a list of strings.", key);
        }
        SCRATCH_PUSH(&words, item->valuestring);
    }
    return words;
}
