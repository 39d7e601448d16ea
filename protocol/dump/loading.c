#include "protocol/dump/loading.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/dump/base64.h"
#include "protocol/dump/spelling.h"
#include "protocol/support/unicode.h"

#define LARGEST_EXACT ((int64_t)1 << 53)

bool expect(Loading *loading, bool condition) {
    if (!condition && !loading->problem) {
        loading->problem = "a record is damaged";
    }
    return !loading->problem;
}

const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const cJSON *first_of(Loading *loading, const cJSON *array) {
    return expect(loading, cJSON_IsArray(array)) ? array->child : NULL;
}

int64_t as_number(Loading *loading, const cJSON *item, int64_t least, int64_t most) {
    bool in_range = item && item->type == cJSON_Number && item->valuedouble >= (double)least &&
                    item->valuedouble <= (double)most;
    return expect(loading, in_range) ? (int64_t)item->valuedouble : least;
}

uint64_t as_count(Loading *loading, const cJSON *item) {
    return (uint64_t)as_number(loading, item, 0, LARGEST_EXACT);
}

int32_t as_int(Loading *loading, const cJSON *item) {
    return (int32_t)as_number(loading, item, INT32_MIN, INT32_MAX);
}

uint16_t as_short(Loading *loading, const cJSON *item) {
    return (uint16_t)as_number(loading, item, 0, UINT16_MAX);
}

uint64_t as_value(Loading *loading, const cJSON *item, Type type) {
    if (type == TYPE_REFERENCE) {
        return as_count(loading, item);
    }
    if (type == TYPE_CHAR) {
        return as_short(loading, item);
    }
    uint64_t bits = 0;
    if (cJSON_IsString(item) && starts_with(item->valuestring, NAN_PREFIX)) {
        bits = strtoull(item->valuestring + strlen(NAN_PREFIX), NULL, 16);
        expect(loading, is_other_nan(type, bits));
    } else {
        expect(loading, json_read_primitive(item, type, &bits));
    }
    return bits;
}

TargetIds as_ids(Loading *loading, const cJSON *array) {
    TargetIds ids = {0};
    EACH_ITEM(item, loading, array) {
        VECTOR_PUSH_IN(loading->arena, &ids, as_count(loading, item));
    }
    return ids;
}

static JdwpBytes keep_bytes(Loading *loading) {
    Buffer *bytes = &loading->bytes;
    JdwpBytes kept = {arena_string(loading->arena, buffer_text(bytes), bytes->length),
                      bytes->length};
    buffer_truncate(bytes, 0);
    return kept;
}

static JdwpBytes in_form(Loading *loading, const cJSON *item, Utf8Form form) {
    const char *text = expect(loading, cJSON_IsString(item)) ? item->valuestring : "";
    AUTO_BUFFER Buffer decoded = {0};
    if (loading->version > 1 && spelling_may_change(text, strlen(text))) {
        spelling_decode(&decoded, text);
        text = buffer_text(&decoded);
    }
    utf8_convert(&loading->bytes, text, strlen(text), form);
    return keep_bytes(loading);
}

const char *as_text(Loading *loading, const cJSON *item) {
    return in_form(loading, item, UTF8_MODIFIED).bytes;
}

const char *as_optional_text(Loading *loading, const cJSON *item) {
    return item && !cJSON_IsNull(item) ? as_text(loading, item) : NULL;
}

JdwpBytes as_name(Loading *loading, const cJSON *item) {
    return in_form(loading, item, UTF8_STANDARD);
}

JdwpBytes as_base64(Loading *loading, const cJSON *item) {
    expect(loading, cJSON_IsString(item) && base64_decode(&loading->bytes, item->valuestring));
    return keep_bytes(loading);
}

void *as_known(Loading *loading, const cJSON *item, const Table *table) {
    void *entry = dump_find(table, as_count(loading, item));
    return expect(loading, entry) ? entry : NULL;
}

JdwpId as_new_id(Loading *loading, const cJSON *item, const Table *table) {
    JdwpId id = as_count(loading, item);
    expect(loading, id && !table_get(table, id));
    return id;
}
