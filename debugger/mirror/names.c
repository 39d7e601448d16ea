#include "debugger/mirror/names.h"

#include "debugger/support/words.h"

const char *checked_field_descriptor(const char *descriptor) {
    if (!descriptor_is_field(descriptor)) {
        fail("Malformed type descriptor \"%s\".", descriptor);
    }
    return descriptor;
}

const char *checked_method_descriptor(const char *descriptor) {
    if (!descriptor_is_method(descriptor)) {
        fail("Malformed method descriptor \"%s\".", descriptor);
    }
    return descriptor;
}

const char *type_name(const char *descriptor) {
    AUTO_BUFFER Buffer name = {0};
    descriptor_append_name(&name, descriptor);
    return scratch_copy(name.bytes, name.length);
}

const char *parameters_text(const char *method_descriptor) {
    AUTO_BUFFER Buffer names = {0};
    descriptor_append_parameters(&names, method_descriptor, ", ");
    return scratch_format("(%s)", buffer_text(&names));
}

const char *modifiers_text(uint32_t modifiers) {
    static const struct {
        uint32_t bit;
        const char *keyword;
    } keywords[] = {
        {ACC_PUBLIC, "public "},
        {ACC_PROTECTED, "protected "},
        {ACC_PRIVATE, "private "},
        {ACC_ABSTRACT, "abstract "},
        {ACC_STATIC, "static "},
        {ACC_FINAL, "final "},
        {ACC_SYNCHRONIZED, "synchronized "},
        {ACC_NATIVE, "native "},
    };
    Buffer *text = scratch_buffer();
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        buffer_append_text(text, modifiers & keywords[i].bit ? keywords[i].keyword : "");
    }
    return buffer_text(text);
}
