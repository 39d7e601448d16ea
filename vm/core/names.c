#include "vm/core/names.h"
#include <string.h>

const char *dotted_name(Arena *arena, const char *internal_name) {
    char *name = arena_string(arena, internal_name, strlen(internal_name));
    /* Only a hidden class has a dot in its internal name. */
    for (char *next = name; *next; next++) {
        *next = *next == '/' ? '.' : *next == '.' ? '/' : *next;
    }
    return name;
}

const char *class_name(Arena *arena, const Class *class) {
    return dotted_name(arena, class->name->text);
}

const char *signature_name(Arena *arena, const Class *holder, const Symbol *name,
                           const Symbol *descriptor) {
    AUTO_BUFFER Buffer text = {0};
    descriptor_append_name(&text, descriptor_result(descriptor->text));
    buffer_format(&text, " %s%s%s(", holder ? class_name(arena, holder) : "", holder ? "." : "",
                  name->text);
    descriptor_append_parameters(&text, descriptor->text, ", ");
    return arena_format(arena, "%s)", text.bytes);
}

const char *method_name(Arena *arena, const Method *method) {
    return signature_name(arena, method->holder, method->name, method->descriptor);
}

void class_append_descriptor(Buffer *out, const Class *class) {
    if (class_is_primitive(class)) {
        buffer_append_byte(out, type_info[class->type].letter);
    } else {
        buffer_format(out, class_is_array(class) ? "%s" : "L%s;", class->name->text);
    }
}

const char *class_sort(const Class *class) {
    if (class_is_interface(class)) {
        return "interface";
    }
    return class->access & ACC_ABSTRACT ? "abstract class" : "class";
}
