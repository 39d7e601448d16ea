/* The library copies the whole environment into the heap when a program reads any of it, and the
   rest often holds credentials. So a dump leaves out every object of that copy, down to the
   strings, which other maps may share. They keep their outlines, like anything else that is left
   out. */
#include "protocol/dump/writing.h"

#define ENVIRONMENT_CLASS "Ljava/lang/ProcessEnvironment;"

/* An object that counts as queued is never written. An empty array holds nothing, and the one of an
   empty value belongs to every empty string. */
static void withhold(Writer *writer, TargetIds *withheld, JdwpId id) {
    TargetObject object = {0};
    if (id && ASK(writer, describe_object, id, &object) &&
        (object.tag != JDWP_TAG_ARRAY || object.length) && writer_mark(writer, id, MARK_QUEUED)) {
        VECTOR_PUSH(withheld, id);
    }
}

static void withhold_content(Writer *writer, TargetIds *withheld, JdwpId id) {
    const DumpScanner *scanner = &writer->request->scanner;
    TargetObject object = {0};
    INVARIANT(ASK(writer, describe_object, id, &object));
    const WrittenClass *class = write_class(writer, object.class_id);
    size_t count =
        class->element_type == TYPE_REFERENCE ? (size_t)object.length : class->field_types.count;
    uint64_t *values = ARENA_ARRAY(&writer->passing, uint64_t, count);
    if (class->element_type) {
        scanner->elements(id, 0, (int32_t)count, values);
    } else {
        scanner->fields(id, values);
    }
    for (size_t i = 0; i < count; i++) {
        if (class->element_type || class->field_types.items[i] == TYPE_REFERENCE) {
            withhold(writer, withheld, values[i]);
        }
    }
}

static void withhold_statics(Writer *writer, TargetIds *withheld, JdwpId class) {
    TargetMembers fields = {0};
    writer->operations->fields(&writer->call, class, &fields);
    VECTOR_EACH (field, &fields) {
        JdwpValue value = {0};
        if (field->modifiers & ACC_STATIC && type_of_letter(*field->descriptor) == TYPE_REFERENCE &&
            ASK(writer, read_field, 0, field->id, &value)) {
            withhold(writer, withheld, value.bits);
        }
    }
}

void withhold_environment(Writer *writer) {
    TargetIds classes = {0};
    TargetIds withheld = {0};
    writer->operations->classes(&writer->call, 0, ENVIRONMENT_CLASS, &classes);
    VECTOR_EACH (class, &classes) {
        withhold_statics(writer, &withheld, *class);
    }
    for (size_t i = 0; i < withheld.count; i++) {
        withhold_content(writer, &withheld, withheld.items[i]);
    }
    write_outlines(writer, withheld.items, withheld.count);
    VECTOR_FREE(&withheld);
}
