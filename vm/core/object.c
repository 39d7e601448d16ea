#include "vm/core/object.h"
#include <string.h>

uint8_t *heap_cards;
uint32_t birth_size;

Value object_read(const Object *object, size_t offset, Type type) {
    switch (type) {
    case TYPE_BOOLEAN:
        return (Value){.i = FIELD(uint8_t, object, offset)};
    case TYPE_BYTE:
        return (Value){.i = FIELD(int8_t, object, offset)};
    case TYPE_CHAR:
        return (Value){.i = FIELD(uint16_t, object, offset)};
    case TYPE_SHORT:
        return (Value){.i = FIELD(int16_t, object, offset)};
    case TYPE_INT:
    case TYPE_FLOAT:
        return (Value){.i = FIELD(int32_t, object, offset)};
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return (Value){.j = FIELD(int64_t, object, offset)};
    default:
        return (Value){.object = object_get(object, offset)};
    }
}

void object_write(Object *object, size_t offset, Type type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
        FIELD(int8_t, object, offset) = (int8_t)value_narrow(value, type).i;
        break;
    case TYPE_CHAR:
    case TYPE_SHORT:
        FIELD(int16_t, object, offset) = (int16_t)value.i;
        break;
    case TYPE_INT:
    case TYPE_FLOAT:
        FIELD(int32_t, object, offset) = value.i;
        break;
    case TYPE_LONG:
    case TYPE_DOUBLE:
        FIELD(int64_t, object, offset) = value.j;
        break;
    default:
        object_set(object, offset, value.object);
    }
}
