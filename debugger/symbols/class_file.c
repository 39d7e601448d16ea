#include "debugger/symbols/class_file.h"

#include "debugger/mirror/details.h"
#include "debugger/mirror/names.h"
#include "debugger/support/words.h"
#include "protocol/bytecode/bytecode.h"

static const uint32_t class_file_magic = 0xcafebabe;

typedef struct Input {
    Arena *arena;
    const ConstantPool *pool;
    const uint8_t *next;
    const uint8_t *end;
} Input;

static const uint8_t *take(Input *input, size_t size) {
    if (size > (size_t)(input->end - input->next)) {
        fail("The class file is cut short.");
    }
    input->next += size;
    return input->next - size;
}

static uint32_t take_16(Input *input) {
    return read_big_endian_16(take(input, 2));
}

static uint32_t take_32(Input *input) {
    return read_big_endian_32(take(input, 4));
}

static const char *take_text(Input *input) {
    return pool_utf8(input->pool, take_16(input));
}

/* Returns the attribute's name. */
static const char *take_attribute(Input *input, Input *content) {
    const char *name = take_text(input);
    uint32_t length = take_32(input);
    const uint8_t *bytes = take(input, length);
    *content = (Input){input->arena, input->pool, bytes, bytes + length};
    return name;
}

static void read_lines(Input *input, LineList *lines) {
    for (uint32_t count = take_16(input); count > 0; count--) {
        LineEntry entry = {.bci = take_16(input)};
        entry.line = (int32_t)take_16(input);
        VECTOR_PUSH_IN(input->arena, lines, entry);
    }
    lines_sort(lines);
}

static void read_variables(Input *input, VariableList *variables) {
    for (uint32_t count = take_16(input); count > 0; count--) {
        LocalVariable variable = {.generic = "", .start = take_16(input)};
        variable.length = take_16(input);
        variable.name = take_text(input);
        variable.descriptor = checked_field_descriptor(take_text(input));
        variable.slot = take_16(input);
        VECTOR_PUSH_IN(input->arena, variables, variable);
    }
}

/* A LocalVariableTypeTable has the same form, with signatures for descriptors. */
static void read_variable_types(Input *input, VariableList *variables) {
    for (uint32_t count = take_16(input); count > 0; count--) {
        uint32_t start = take_16(input);
        take_32(input); /* the length and the name */
        const char *generic = take_text(input);
        uint32_t slot = take_16(input);
        VECTOR_EACH (variable, variables) {
            if (variable->start == start && variable->slot == slot) {
                variable->generic = generic;
            }
        }
    }
}

static void read_code(Input *input, MethodDetails *details) {
    MethodLayout *layout = details->layout = ARENA_NEW(input->arena, MethodLayout);
    layout->max_stack = take_16(input);
    layout->max_locals = take_16(input);
    details->code.length = take_32(input);
    details->code.bytes = take(input, details->code.length);
    for (uint32_t count = take_16(input); count > 0; count--) {
        ExceptionHandler handler = {.start = take_16(input)};
        handler.end = take_16(input);
        handler.target = take_16(input);
        handler.class_index = take_16(input);
        VECTOR_PUSH_IN(input->arena, &layout->handlers, handler);
    }
    for (uint32_t count = take_16(input); count > 0; count--) {
        Input content;
        const char *name = take_attribute(input, &content);
        if (same_text(name, "LineNumberTable")) {
            read_lines(&content, &details->lines);
        } else if (same_text(name, "LocalVariableTable")) {
            read_variables(&content, &details->variables);
        } else if (same_text(name, "LocalVariableTypeTable")) {
            read_variable_types(&content, &details->variables);
        }
    }
}

/* Skips a list of attributes, and yields the content of the one that is wanted, if it is there. */
static bool find_attribute(Input *input, const char *wanted, Input *found) {
    bool present = false;
    for (uint32_t count = take_16(input); count > 0; count--) {
        Input content;
        if (same_text(take_attribute(input, &content), wanted)) {
            *found = content;
            present = true;
        }
    }
    return present;
}

/* These take a copy of the input, which stands at a list of attributes. */
static const char *signature_among(Input attributes, const char *otherwise) {
    Input signature;
    return find_attribute(&attributes, "Signature", &signature) ? take_text(&signature) : otherwise;
}

/* A nested class's real modifiers, such as private and static, are in InnerClasses alone. */
static uint32_t modifiers_among(Input attributes, uint32_t self, uint32_t modifiers) {
    Input nested;
    bool has_nested = find_attribute(&attributes, "InnerClasses", &nested);
    for (uint32_t count = has_nested ? take_16(&nested) : 0; count > 0; count--) {
        uint32_t inner = take_16(&nested);
        take_32(&nested); /* the outer class and the simple name */
        uint32_t declared = take_16(&nested);
        modifiers = inner == self ? declared : modifiers;
    }
    return modifiers;
}

static const char *source_map_among(Input attributes) {
    Input map;
    return find_attribute(&attributes, "SourceDebugExtension", &map)
               ? arena_string(map.arena, (const char *)map.next, map.end - map.next)
               : NULL;
}

/* LambdaMetafactory's second argument is the method that holds the code. */
static void read_lambda_handles(Input attributes, ClassDetails *details) {
    Input table;
    bool has_table = find_attribute(&attributes, "BootstrapMethods", &table);
    for (uint32_t count = has_table ? take_16(&table) : 0; count > 0; count--) {
        take_16(&table); /* the bootstrap method */
        uint32_t argument_count = take_16(&table);
        const uint8_t *arguments = take(&table, 2 * argument_count);
        VECTOR_PUSH_IN(table.arena, &details->lambda_handles,
                       argument_count >= 2 ? read_big_endian_16(arguments + 2) : 0);
    }
}

/* Their descriptors, one after another. */
static const char *read_supertypes(Input *input, ClassDetails *details) {
    Buffer *supertypes = scratch_buffer();
    details->super_index = take_16(input);
    if (details->super_index) {
        buffer_append_text(supertypes, pool_class_descriptor(input->pool, details->super_index));
    }
    for (uint32_t count = take_16(input); count > 0; count--) {
        buffer_append_text(supertypes, pool_class_descriptor(input->pool, take_16(input)));
    }
    return arena_text(input->arena, buffer_text(supertypes));
}

static FieldMirror *read_field(Input *input, ClassMirror *owner) {
    FieldMirror *field = ARENA_NEW(input->arena, FieldMirror);
    *field = (FieldMirror){.owner = owner, .modifiers = take_16(input)};
    field->name = take_text(input);
    field->descriptor = checked_field_descriptor(take_text(input));
    field->generic = signature_among(*input, "");
    Input constant;
    field->constant = find_attribute(input, "ConstantValue", &constant) ? take_16(&constant) : 0;
    return field;
}

static MethodMirror *read_method(Input *input, ClassMirror *owner) {
    uint32_t modifiers = take_16(input);
    const char *name = take_text(input);
    MethodMirror *method = method_new(input->arena, owner, name, take_text(input));
    method->modifiers = modifiers;
    method->details->known = ~0U;
    method->generic = signature_among(*input, "");
    Input code;
    if (find_attribute(input, "Code", &code)) {
        read_code(&code, method->details);
    }
    return method;
}

/* The offsets at which the pool ends and, if it is there, SourceFile names a constant. */
typedef struct Landmarks {
    size_t pool_end;
    size_t source_file;
} Landmarks;

/* Reads up to the end of the pool. */
static Input open_file(Arena *arena, ConstantPool *pool, const uint8_t *bytes, size_t length) {
    Input input = {arena, pool, bytes, bytes + length};
    if (take_32(&input) != class_file_magic) {
        fail("This is no class file.");
    }
    take_32(&input);
    uint32_t constants = take_16(&input);
    take(&input, pool_parse(arena, pool, constants, input.next, input.end - input.next));
    return input;
}

static ClassMirror *read_class_file(Arena *arena, const void *bytes, size_t length,
                                    Landmarks *landmarks) {
    const uint8_t *copy = arena_copy(arena, bytes, length);
    ConstantPool pool;
    Input input = open_file(arena, &pool, copy, length);
    landmarks->pool_end = input.next - copy;
    uint32_t modifiers = take_16(&input);
    ClassKind kind = modifiers & ACC_INTERFACE ? CLASS_KIND_INTERFACE : CLASS_KIND_CLASS;
    uint32_t self = take_16(&input);
    ClassMirror *class = class_new(arena, kind, pool_class_descriptor(&pool, self));
    ClassDetails *details = class->details;
    *details = (ClassDetails){.arena = arena, .known = ~0U, .pool = pool};
    details->supertypes = read_supertypes(&input, details);
    for (uint32_t count = take_16(&input); count > 0; count--) {
        VECTOR_PUSH_IN(arena, &details->fields, read_field(&input, class));
    }
    for (uint32_t count = take_16(&input); count > 0; count--) {
        VECTOR_PUSH_IN(arena, &details->methods, read_method(&input, class));
    }
    details->signature = signature_among(input, details->supertypes);
    details->source_map = source_map_among(input);
    read_lambda_handles(input, details);
    details->modifiers = modifiers_among(input, self, modifiers);
    Input source;
    if (find_attribute(&input, "SourceFile", &source)) {
        landmarks->source_file = source.next - copy;
        details->source_file = take_text(&source);
    }
    return class;
}

ClassMirror *class_file_read(Arena *arena, const void *bytes, size_t length) {
    return read_class_file(arena, bytes, length, &(Landmarks){0});
}

static void put_16(char *at, size_t value) {
    at[0] = (char)(value >> 8);
    at[1] = (char)value;
}

/* The name becomes a further constant, since a string literal may share the old one. */
Buffer *class_file_with_source(const Buffer *file, const char *name) {
    enum { CONSTANT_COUNT_OFFSET = 8, TEXT_HEADER = 3 };
    Landmarks landmarks = {0};
    uint32_t index =
        class_pool(read_class_file(scratch(), file->bytes, file->length, &landmarks))->count;
    Buffer *renamed = scratch_buffer();
    if (!landmarks.source_file || index == UINT16_MAX) {
        buffer_append(renamed, file->bytes, file->length);
        return renamed;
    }
    buffer_append(renamed, file->bytes, landmarks.pool_end);
    buffer_append(renamed, (char[TEXT_HEADER]){CONSTANT_UTF8}, TEXT_HEADER);
    buffer_append_text(renamed, name);
    buffer_append(renamed, file->bytes + landmarks.pool_end, file->length - landmarks.pool_end);
    put_16(renamed->bytes + CONSTANT_COUNT_OFFSET, index + 1);
    put_16(renamed->bytes + landmarks.pool_end + 1, strlen(name));
    put_16(renamed->bytes + landmarks.source_file + renamed->length - file->length, index);
    return renamed;
}

bool class_file_extends_more_than_object(ClassMirror *class) {
    uint32_t index = class->details->super_index;
    return index && !same_text(pool_describe(class_pool(class), index), "java.lang.Object");
}

WordList class_file_supertypes(const ClassMirror *class) {
    WordList names = {0};
    for (const char *next = class->details->supertypes; *next; next = descriptor_skip(next)) {
        SCRATCH_PUSH(&names, type_name(next));
    }
    return names;
}

ModuleExports module_info_read(const void *bytes, size_t length) {
    /* The flags, two classes and three empty lists; and the module's name, flags and version. */
    enum { CLASS_HEADER = 12, MODULE_HEADER = 6, TRANSITIVE = 0x20 };
    ConstantPool pool;
    Input file = open_file(scratch(), &pool, bytes, length);
    Input module;
    take(&file, CLASS_HEADER);
    if (!find_attribute(&file, "Module", &module)) {
        fail("The class file describes no module.");
    }
    take(&module, MODULE_HEADER);
    ModuleExports exports = {0};
    for (uint32_t count = take_16(&module); count > 0; count--) {
        const char *required = pool_dotted_name(&pool, take_16(&module), CONSTANT_MODULE);
        if (take_16(&module) & TRANSITIVE) {
            SCRATCH_PUSH(&exports.modules, required);
        }
        take_16(&module); /* the version */
    }
    for (uint32_t count = take_16(&module); count > 0; count--) {
        const char *package = pool_dotted_name(&pool, take_16(&module), CONSTANT_PACKAGE);
        take_16(&module); /* the flags */
        uint32_t friends = take_16(&module);
        take(&module, 2 * friends);
        if (!friends) {
            SCRATCH_PUSH(&exports.packages, package);
        }
    }
    return exports;
}
