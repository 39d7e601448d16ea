#include "vm/host/late_libraries.h"

#include <cjson/cJSON.h>
#include <dlfcn.h>

#include "protocol/support/base.h"

void *late_library_find(void *_Atomic *cache, const char *library_name, const char *name) {
    if (!*cache) {
        void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
        *cache = library ? dlsym(library, name) : NULL;
    }
    return *cache;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
#define JSON(...) FORWARD(CJSON_SONAME, 0, __VA_ARGS__)
JSON(cJSON *, cJSON_AddArrayToObject, (cJSON *to, const char *key), (to, key))
JSON(cJSON *, cJSON_AddBoolToObject, (cJSON *to, const char *key, cJSON_bool value), (to, key, value))
JSON(cJSON_bool, cJSON_AddItemToArray, (cJSON *to, cJSON *item), (to, item))
JSON(cJSON_bool, cJSON_AddItemToObject, (cJSON *to, const char *key, cJSON *item), (to, key, item))
JSON(cJSON *, cJSON_AddNumberToObject, (cJSON *to, const char *key, double value), (to, key, value))
JSON(cJSON *, cJSON_AddObjectToObject, (cJSON *to, const char *key), (to, key))
JSON(cJSON *, cJSON_AddStringToObject, (cJSON *to, const char *key, const char *text), (to, key, text))
JSON(cJSON *, cJSON_CreateNull, (void), ())
JSON(cJSON *, cJSON_CreateNumber, (double value), (value))
JSON(cJSON *, cJSON_CreateObject, (void), ())
JSON(cJSON *, cJSON_CreateRaw, (const char *text), (text))
JSON(cJSON *, cJSON_CreateString, (const char *text), (text))
JSON(void, cJSON_Delete, (cJSON *item), (item))
JSON(cJSON_bool, cJSON_IsBool, (const cJSON *item), (item))
JSON(cJSON_bool, cJSON_IsNumber, (const cJSON *item), (item))
JSON(cJSON_bool, cJSON_IsString, (const cJSON *item), (item))
JSON(cJSON_bool, cJSON_IsTrue, (const cJSON *item), (item))
JSON(cJSON *, cJSON_ParseWithLength, (const char *text, size_t length), (text, length))
JSON(char *, cJSON_PrintUnformatted, (const cJSON *item), (item))
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
