#include "debugger/expression/lambda_class.h"

#include "debugger/expression/emitter.h"
#include "debugger/values/reader.h"
#include "protocol/expression/call.h"

/* A constructor's parameters take at most 254 slots, and a method handle's one fewer. */
enum { MOST_CAPTURES = 126 };

const char *plain_descriptor(const char *declared) {
    return *declared && !declared[1] ? declared : OBJECT_DESCRIPTOR;
}

const char *link_field(size_t index) {
    return scratch_format("link$%zu", index);
}

static const char *capture_field(size_t index) {
    return scratch_format("arg$%zu", index + 1);
}

void push_link(Emitter *emitter, Link link) {
    MethodWriter *method = emitter->method;
    SCRATCH_PUSH(&emitter->class->links, link);
    put_member_instruction(method, OP_GETSTATIC, method->class->name,
                           link_field(emitter->class->links.count - 1), OBJECT_DESCRIPTOR);
    put_class_instruction(method, OP_CHECKCAST,
                          link.kind < LINK_MEMBER ? "java/lang/Class"
                                                  : "java/lang/invoke/MethodHandle");
}

static bool is_same_leaf(const Expression *one, const Expression *other) {
    return one->operation == other->operation && one->number == other->number &&
           same_text(one->declared, other->declared);
}

void push_capture(Emitter *emitter, const Expression *leaf) {
    LambdaClass *class = emitter->class;
    size_t index = 0;
    while (index < class->captures.count && !is_same_leaf(class->captures.items[index], leaf)) {
        index++;
    }
    if (index == MOST_CAPTURES) {
        fail("A lambda can capture at most %d variables.", MOST_CAPTURES);
    }
    if (index == class->captures.count) {
        SCRATCH_PUSH(&class->captures, leaf);
    }
    put_opcode(emitter->method, OP_ALOAD_0);
    put_member_instruction(emitter->method, OP_GETFIELD, emitter->method->class->name,
                           capture_field(index), plain_descriptor(leaf->declared));
}

static const char *plain_method_descriptor(const char *descriptor) {
    Buffer *plain = scratch_buffer();
    for (const char *next = descriptor + 1; *next;
         next = *next == ')' ? next + 1 : descriptor_skip(next)) {
        buffer_append_byte(plain, *next == '[' ? 'L' : *next);
    }
    return buffer_text(plain);
}

/* An interface may inherit its one method under several erasures, and each must be implemented. */
static void add_erasures(ClassMirror *interface, const Expression *lambda, WordList *descriptors) {
    MethodList methods = class_methods(interface);
    VECTOR_EACH (entry, &methods) {
        const MethodMirror *method = *entry;
        if (method->modifiers & ACC_ABSTRACT && same_text(method->name, lambda->name) &&
            same_text(plain_method_descriptor(method->descriptor),
                      plain_method_descriptor(lambda->signature)) &&
            !words_contain(*descriptors, method->descriptor)) {
            SCRATCH_PUSH(descriptors, method->descriptor);
        }
    }
    ClassList supers = class_interfaces(interface);
    VECTOR_EACH (super, &supers) {
        add_erasures(*super, lambda, descriptors);
    }
}

static void write_state(ClassWriter *writer, LambdaClass *class) {
    for (size_t i = 0; i < class->links.count; i++) {
        write_field(writer, ACC_PRIVATE | ACC_STATIC, link_field(i), OBJECT_DESCRIPTOR);
    }
    Buffer *parameters = scratch_buffer();
    VECTOR_EACH (leaf, &class->captures) {
        buffer_append_text(parameters, plain_descriptor((*leaf)->declared));
    }
    class->constructor = scratch_format("(%s)V", buffer_text(parameters));
    MethodWriter method = method_writer_begin(writer, "<init>", class->constructor);
    put_opcode(&method, OP_ALOAD_0);
    put_member_instruction(&method, OP_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
    uint16_t slot = 1;
    for (size_t i = 0; i < class->captures.count; i++) {
        const char *descriptor = plain_descriptor(class->captures.items[i]->declared);
        write_field(writer, ACC_PRIVATE | ACC_FINAL, capture_field(i), descriptor);
        put_opcode(&method, OP_ALOAD_0);
        put_local(&method, OP_ILOAD, type_of_letter(*descriptor), slot);
        put_member_instruction(&method, OP_PUTFIELD, writer->name, capture_field(i), descriptor);
        slot += type_info[type_of_letter(*descriptor)].slots;
    }
    put_opcode(&method, OP_RETURN);
    method_writer_end(&method);
}

static const char *internal_name(const ClassMirror *class) {
    return scratch_copy(class->descriptor + 1, strlen(class->descriptor) - 2);
}

/* Every class can implement a public interface of the JDK's core. The frame's class is then the
   better neighbour, since a VM does not verify what joins its own classes. */
static ClassMirror *neighbor_for(const LambdaSite *site, ClassMirror *interface) {
    bool is_for_all = starts_with(interface->name, "java.") && !class_loader(interface) &&
                      class_modifiers(interface) & ACC_PUBLIC;
    return is_for_all && site->frame_class && !site->frame_class->is_library ? site->frame_class
                                                                             : interface;
}

LambdaClass *lambda_class_generate(const LambdaSite *site, const Expression *lambda) {
    LambdaClass *class = SCRATCH_NEW(LambdaClass);
    class->constructor = "()V";
    ClassMirror *interface = mirror_class(call_load_class(site->evaluation, lambda->class));
    if (!interface) {
        return class;
    }
    class->neighbor = neighbor_for(site, interface);
    const char *neighbor = internal_name(class->neighbor);
    ClassWriter writer = class_writer_begin(
        scratch_format("%.*svdb$$Lambda", (int)(after_last(neighbor, '/') - neighbor), neighbor));
    WordList descriptors = {0};
    add_erasures(interface, lambda, &descriptors);
    VECTOR_EACH (descriptor, &descriptors) {
        MethodWriter method = method_writer_begin(&writer, lambda->name, *descriptor);
        emit_body(&(Emitter){site, lambda, class, .method = &method});
        method_writer_end(&method);
    }
    write_state(&writer, class);
    class->file = class_writer_end(&writer, internal_name(interface));
    return class;
}
