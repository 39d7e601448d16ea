/* The encoded form: a version byte, then each node before its children. A node is its operation
   (1 byte), position (4), number (8) and child count (2), big-endian, and then `declared`, `class`,
   `name` and `signature`, each ending in NUL. */
#include "protocol/expression/expression.h"

#include <string.h>

#include "protocol/expression/cache.h"
#include "protocol/support/unicode.h"

enum { ENCODING_VERSION = 2, SMALLEST_NODE = 1 + 4 + 8 + 2 + 4 };

static const struct {
    const char *spelling;
    size_t fewest, most;
} operations[] = {
#define X(name, spelling, fewest, most) {spelling, fewest, most},
    EXPRESSION_OPERATIONS(X)
#undef X
};

const char *operation_spelling(Operation operation) {
    return operations[operation].spelling;
}

static void put_number(Buffer *out, uint64_t number, int size) {
    while (size--) {
        buffer_append_byte(out, (uint8_t)(number >> size * 8));
    }
}

static void encode_node(Buffer *out, const Expression *node) {
    put_number(out, node->operation, 1);
    put_number(out, node->position, 4);
    put_number(out, node->number, 8);
    put_number(out, node->child_count, 2);
    buffer_append(out, node->declared, strlen(node->declared) + 1);
    buffer_append(out, node->class, strlen(node->class) + 1);
    buffer_append(out, node->name, strlen(node->name) + 1);
    buffer_append(out, node->signature, strlen(node->signature) + 1);
    for (size_t i = 0; i < node->child_count; i++) {
        encode_node(out, node->children[i]);
    }
}

void expression_encode(Buffer *out, const Expression *expression) {
    put_number(out, ENCODING_VERSION, 1);
    encode_node(out, expression);
}

typedef struct Decoder {
    Arena *arena;
    const char *next;
    const char *end;
    const char *error;
} Decoder;

static Expression *refuse(Decoder *decoder, const char *reason) {
    decoder->error = reason;
    return NULL;
}

static uint64_t take_number(Decoder *decoder, int size) {
    uint64_t number = 0;
    while (size--) {
        number = number << 8 | (uint8_t)*decoder->next++;
    }
    return number;
}

static bool take_string(Decoder *decoder, const char **string) {
    const char *end = memchr(decoder->next, 0, (size_t)(decoder->end - decoder->next));
    if (end) {
        *string = arena_string(decoder->arena, decoder->next, (size_t)(end - decoder->next));
        decoder->next = end + 1;
    }
    return end;
}

static bool has_valid_operands(const Expression *node) {
    if (*node->declared && !descriptor_is_field(node->declared) &&
        !same_text(node->declared, "V")) {
        return false;
    }
    switch (node->operation) {
    case EXPR_CONSTANT:
        return *node->declared != 'V';
    case EXPR_SLOT:
    case EXPR_OPERAND:
        return *node->declared != 'V' && node->number <= UINT16_MAX;
    case EXPR_UPDATE:
    case EXPR_UPDATE_AFTER:
        return node->number >= EXPR_MULTIPLY && node->number <= EXPR_OR;
    case EXPR_NEW_ARRAY:
        return descriptor_is_field(node->class) && strspn(node->class, "[") >= node->child_count;
    case EXPR_ARRAY_OF:
        return descriptor_is_field(node->class) && *node->class == '[';
    case EXPR_CALL_STATIC:
    case EXPR_NEW:
    case EXPR_LAMBDA:
        return descriptor_is_field(node->class) && *node->class == 'L';
    case EXPR_CLASS:
    case EXPR_STATIC:
    case EXPR_CAST:
        return descriptor_is_field(node->class);
    case EXPR_INSTANCEOF:
        return descriptor_is_field(node->class) && node->number <= EXPRESSION_MAX_BINDINGS;
    case EXPR_BINDING:
    case EXPR_BIND:
    case EXPR_SEARCH:
        return node->number < EXPRESSION_MAX_BINDINGS;
    case EXPR_SWITCH:
        return node->child_count % 2 == 0;
    case EXPR_CALL:
    case EXPR_CALL_SUPER:
        return !*node->signature || descriptor_is_field(node->class);
    default:
        return true;
    }
}

void expression_prepare(Arena *arena, Expression *node) {
    Operation operation = node->operation;
    if (operation == EXPR_TEXT || operation == EXPR_FORMAT) {
        size_t length = strlen(node->name);
        uint16_t *units = ARENA_ARRAY(arena, uint16_t, length);
        node->text = (HostText){units, (uint32_t)utf8_decode(node->name, length, units), true};
    } else if (operation == EXPR_FIELD || operation == EXPR_STATIC || operation == EXPR_CAST ||
               operation == EXPR_INSTANCEOF) {
        node->cache = ARENA_NEW(arena, LookupCache);
    }
}

static Expression *decode_node(Decoder *decoder, int depth) {
    static const char cut_short[] = "The compiled expression is cut short.";
    if (depth > EXPRESSION_MAX_DEPTH) {
        return refuse(decoder, "The compiled expression is nested too deeply.");
    }
    if (decoder->end - decoder->next < SMALLEST_NODE) {
        return refuse(decoder, cut_short);
    }
    Expression *node = ARENA_NEW(decoder->arena, Expression);
    node->operation = (Operation)take_number(decoder, 1);
    node->position = (uint32_t)take_number(decoder, 4);
    node->number = take_number(decoder, 8);
    node->child_count = take_number(decoder, 2);
    if (!take_string(decoder, &node->declared) || !take_string(decoder, &node->class) ||
        !take_string(decoder, &node->name) || !take_string(decoder, &node->signature)) {
        return refuse(decoder, cut_short);
    }
    if (node->operation >= EXPR_OPERATION_COUNT ||
        node->child_count < operations[node->operation].fewest ||
        node->child_count > operations[node->operation].most || !has_valid_operands(node)) {
        return refuse(decoder, "The compiled expression has a malformed operation.");
    }
    expression_prepare(decoder->arena, node);
    node->children = ARENA_ARRAY(decoder->arena, Expression *, node->child_count);
    for (size_t i = 0; i < node->child_count; i++) {
        node->children[i] = decode_node(decoder, depth + 1);
        if (!node->children[i]) {
            return NULL;
        }
    }
    return node;
}

Expression *expression_decode(Arena *arena, const void *bytes, size_t length, const char **error) {
    if (length > EXPRESSION_MAX_BYTES) {
        *error = "The compiled expression is larger than 1 MiB.";
        return NULL;
    }
    Decoder decoder = {arena, bytes, (const char *)bytes + length, NULL};
    Expression *root = length && take_number(&decoder, 1) == ENCODING_VERSION
                           ? decode_node(&decoder, 1)
                           : refuse(&decoder, "The compiled expression is of another version.");
    if (root && decoder.next != decoder.end) {
        root = refuse(&decoder, "The compiled expression has bytes after its end.");
    }
    *error = decoder.error;
    return root;
}

void expression_forget_classes(Expression *expression) {
    if (expression->cache) {
        memset(expression->cache, 0, sizeof *expression->cache);
    }
    for (size_t i = 0; i < expression->child_count; i++) {
        expression_forget_classes(expression->children[i]);
    }
}
