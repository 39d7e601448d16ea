/* Libraries that the VM opens at their first use, and in private.

   Launchers open libjvm with RTLD_GLOBAL. Whatever it was linked with would so come before a JNI
   library's own functions of the same names, and would cost every start. Each function that the VM
   calls in these libraries is therefore defined here, and passes the call on. Without its library
   it fails as it would without memory. */
#include <cjson/cJSON.h>
#include <dlfcn.h>

#include "protocol/support/base.h"

/* NULL when the library is missing. It is asked for again next time, since the process may only
   have run out of descriptors. */
static void *find(void *_Atomic *cache, const char *library_name, const char *name) {
    if (!*cache) {
        void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
        *cache = library ? dlsym(library, name) : NULL;
    }
    return *cache;
}

#define FORWARD(library, failure, Result, name, parameters, arguments) \
    Result name parameters {                                           \
        static void *_Atomic cache;                                    \
        __typeof__(name) *function = find(&cache, library, #name);     \
        return function ? function arguments : (Result)(failure);      \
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

#ifdef __x86_64__
#include <Zydis/Zydis.h>

#define ZYDIS(...) FORWARD(ZYDIS_SONAME, ZYAN_STATUS_FAILED, ZyanStatus, __VA_ARGS__)
ZYDIS(ZydisDecoderInit,
      (ZydisDecoder *decoder, ZydisMachineMode mode, ZydisStackWidth width),
      (decoder, mode, width))
ZYDIS(ZydisDecoderDecodeInstruction,
      (const ZydisDecoder *decoder, ZydisDecoderContext *context, const void *code, ZyanUSize size,
       ZydisDecodedInstruction *out),
      (decoder, context, code, size, out))
ZYDIS(ZydisDisassembleIntel,
      (ZydisMachineMode mode, ZyanU64 address, const void *code, ZyanUSize size,
       ZydisDisassembledInstruction *out),
      (mode, address, code, size, out))
#endif
/* clang-format on */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
