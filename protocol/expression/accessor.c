#include "protocol/expression/accessor.h"

#include <inttypes.h>
#include <string.h>

#include "protocol/expression/access.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/collection.h"
#include "protocol/expression/text.h"

static bool is_call(const CallSite *site, const char *name, size_t count) {
    return site->count == count && same_text(site->name, name);
}

static bool answer(HostValue *result, Type type, int64_t integer) {
    *result = host_value(type, (uint64_t)integer);
    return true;
}

static bool answer_size(const CallSite *site, const char *name, int64_t size, HostValue *result) {
    return (is_call(site, name, 0) && answer(result, TYPE_INT, (int32_t)size)) ||
           (is_call(site, "isEmpty", 0) && answer(result, TYPE_BOOLEAN, size == 0));
}

static HostValue character_at(Evaluation *evaluation, HostValue string, int64_t index) {
    HostText text = access_text(evaluation, string);
    if (index < 0 || index >= text.length) {
        evaluation_fail(evaluation, "Index %" PRId64 " is out of bounds for length %u.", index,
                        text.length);
        return host_value(TYPE_CHAR, 0);
    }
    return host_value(TYPE_CHAR, text_unit(&text, (size_t)index));
}

static int64_t index_of(const HostText *whole, const HostText *part) {
    for (int64_t offset = 0; offset + part->length <= whole->length; offset++) {
        if (text_matches_at(whole, offset, part)) {
            return offset;
        }
    }
    return -1;
}

static bool answer_two_strings(const CallSite *site, const HostText *text, const HostText *other,
                               HostValue *result) {
    int64_t spare = (int64_t)text->length - other->length;
    if (is_call(site, "equals", 1)) {
        return answer(result, TYPE_BOOLEAN, !spare && text_matches_at(text, 0, other));
    }
    if (is_call(site, "startsWith", 1)) {
        return answer(result, TYPE_BOOLEAN, text_matches_at(text, 0, other));
    }
    if (is_call(site, "endsWith", 1)) {
        return answer(result, TYPE_BOOLEAN, text_matches_at(text, spare, other));
    }
    if (is_call(site, "contains", 1)) {
        return answer(result, TYPE_BOOLEAN, index_of(text, other) >= 0);
    }
    if (is_call(site, "indexOf", 1)) {
        return answer(result, TYPE_INT, index_of(text, other));
    }
    return is_call(site, "compareTo", 1) && answer(result, TYPE_INT, text_compare(text, other));
}

static uint32_t length_of(Evaluation *evaluation, HostValue string) {
    return !string.is_text && evaluation->host->text_length
               ? evaluation->host->text_length(evaluation, string.object)
               : access_text(evaluation, string).length;
}

static bool answer_string(Evaluation *evaluation, const CallSite *site, HostValue *result) {
    HostValue string = site->receiver.value;
    if (is_call(site, "hashCode", 0)) {
        HostText text = access_text(evaluation, string);
        return answer(result, TYPE_INT, text_hash(&text));
    }
    if (site->count == 0) {
        return answer_size(site, "length", length_of(evaluation, string), result);
    }
    HostValue argument = site->arguments[0].value;
    if (access_is_string(evaluation, argument)) {
        HostText text = access_text(evaluation, string);
        HostText other = access_text(evaluation, argument);
        return answer_two_strings(site, &text, &other, result);
    }
    if (is_call(site, "charAt", 1) && arithmetic_widens(argument.type, TYPE_INT)) {
        *result = character_at(evaluation, string, argument.integer);
        return true;
    }
    return is_call(site, "equals", 1) && answer(result, TYPE_BOOLEAN, false);
}

static bool answer_collection(Evaluation *evaluation, const CallSite *site, HostValue *result) {
    bool gets = is_call(site, "get", 1);
    bool tests = is_call(site, "containsKey", 1);
    if (!gets && !tests && !answer_size(site, "size", 0, result)) {
        return false;
    }
    Collection collection = collection_open(evaluation, site->receiver.value);
    if (!collection.exact || site->count == 0) {
        return collection.exact && answer_size(site, "size", collection.size, result);
    }
    HostValue key = site->arguments[0].value;
    if (collection.shape == SHAPE_LIST && gets && arithmetic_widens(key.type, TYPE_INT)) {
        *result = collection_element(evaluation, &collection, key.integer);
        return true;
    }
    KeySearch search = collection.shape == SHAPE_MAP
                           ? collection_find(evaluation, &collection, key, result)
                           : KEY_UNDECIDED;
    return search != KEY_UNDECIDED && (gets || answer(result, TYPE_BOOLEAN, search == KEY_FOUND));
}

bool accessor_answer(Evaluation *evaluation, const CallSite *site, HostValue *result) {
    HostValue receiver = site->receiver.value;
    if (access_is_string(evaluation, receiver)) {
        return answer_string(evaluation, site, result);
    }
    if ((is_call(site, "name", 0) || is_call(site, "ordinal", 0)) &&
        lookup_ancestor(evaluation, access_type(evaluation, receiver).class, ENUM_DESCRIPTOR)) {
        *result = access_enum_field(evaluation, receiver, site->name);
        return true;
    }
    return answer_collection(evaluation, site, result);
}

static bool has_supertype(Evaluation *evaluation, HostValue value, const char *descriptor) {
    return lookup_ancestor(evaluation, access_type(evaluation, value).class, descriptor);
}

bool accessor_index(Evaluation *evaluation, HostValue container, Argument key, HostValue *result) {
    Collection collection = collection_open(evaluation, container);
    if (collection.shape == SHAPE_MAP &&
        collection_find(evaluation, &collection, key.value, result) != KEY_UNDECIDED) {
        return !evaluation->error;
    }
    if (collection.shape == SHAPE_LIST || collection.shape == SHAPE_BAG ||
        access_is_string(evaluation, container)) {
        if (call_convert(evaluation, &key.value, "I", NULL)) {
            int64_t index = key.value.integer;
            *result = collection.shape ? collection_element(evaluation, &collection, index)
                                       : character_at(evaluation, container, index);
        }
        return !evaluation->error;
    }
    if (has_supertype(evaluation, container, "Ljava/util/Map;") ||
        has_supertype(evaluation, container, "Ljava/util/List;")) {
        return call_by_name(evaluation, container, "get", &key, 1, result);
    }
    return evaluation_fail(evaluation, "A value of type %s cannot be indexed.",
                           access_type_name(evaluation, container));
}
