#include "vm/core/pool.h"

static const uint8_t *entry_at(const ConstantPool *pool, unsigned index) {
    return pool->file.data + pool->offsets[index];
}

Symbol *pool_symbol(ConstantPool *pool, unsigned index) {
    Symbol *symbol = pool_resolved(pool, index);
    if (symbol) {
        return symbol;
    }
    Bytes text = pool_text(pool, index);
    symbol = (pool->mortal ? symbol_borrow : symbol_intern)((const char *)text.data, text.length);
    if (!pool->mortal) {
        atomic_store_explicit(&pool->resolved[index], symbol, memory_order_release);
    } else if (atomic_exchange(&pool->resolved[index], symbol)) {
        symbol_release(symbol);
    }
    return symbol;
}

void pool_release(ConstantPool *pool) {
    table_free(&pool->failures);
    for (unsigned index = 1; index < pool->count; index++) {
        if (pool->tags[index] == CONSTANT_UTF8) {
            symbol_release(pool_resolved(pool, index));
        }
    }
}

Symbol *pool_name(ConstantPool *pool, unsigned index) {
    return pool_symbol(pool, pool_operand(pool, index, 0));
}

Value pool_number(const ConstantPool *pool, unsigned index) {
    const uint8_t *entry = entry_at(pool, index);
    uint64_t bits = read_big_endian_32(entry);
    if (pool->tags[index] == CONSTANT_LONG || pool->tags[index] == CONSTANT_DOUBLE) {
        return (Value){.j = (int64_t)(bits << 32 | read_big_endian_32(entry + 4))};
    }
    Value value = {0};
    value.i = (int32_t)bits;
    return value;
}

MemberReference pool_member(ConstantPool *pool, unsigned index) {
    uint16_t owner = 0;
    if (pool->tags[index] != CONSTANT_NAME_AND_TYPE) {
        owner = pool_operand(pool, index, 0);
        index = pool_operand(pool, index, 1);
    }
    return (MemberReference){owner, pool_symbol(pool, pool_operand(pool, index, 0)),
                             pool_symbol(pool, pool_operand(pool, index, 1))};
}

HandleReference pool_handle(const ConstantPool *pool, unsigned index) {
    const uint8_t *entry = entry_at(pool, index);
    return (HandleReference){entry[0], read_big_endian_16(entry + 1)};
}

Bootstrap pool_bootstrap(const ConstantPool *pool, unsigned bootstrap_index) {
    const uint8_t *entry = pool->file.data + pool->bootstrap_offsets[bootstrap_index];
    return (Bootstrap){read_big_endian_16(entry), read_big_endian_16(entry + 2), entry + 4};
}

Type pool_constant_type(ConstantPool *pool, unsigned index) {
    switch (pool->tags[index]) {
    case CONSTANT_INTEGER:
        return TYPE_INT;
    case CONSTANT_FLOAT:
        return TYPE_FLOAT;
    case CONSTANT_LONG:
        return TYPE_LONG;
    case CONSTANT_DOUBLE:
        return TYPE_DOUBLE;
    case CONSTANT_DYNAMIC:
        return type_of_letter(pool_member(pool, index).descriptor->text[0]);
    default:
        return TYPE_REFERENCE;
    }
}
