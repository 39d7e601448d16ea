/* All goes through the JDK's own MethodHandles.Lookup that may access anything, which a debugger
   can read. A hidden class needs no unique name, and leaves no frame in the program's traces. */
#include "debugger/expression/lambda_objects.h"

#include "debugger/expression/lambda_class.h"
#include "debugger/values/reader.h"
#include "protocol/expression/access.h"
#include "protocol/expression/call.h"

#define LOOKUP "Ljava/lang/invoke/MethodHandles$Lookup;"
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"

typedef struct Linker {
    Evaluation *evaluation;
    Variables *variables;
    Debuggee *debuggee;
    HostValue lookup; /* null until it is needed */
} Linker;

/* These give null once the evaluation has failed. A `class` makes the call static. */
static HostValue call_with(Linker *linker, HostValue receiver, const char *class, const char *name,
                           const HostValue *values, size_t count) {
    Argument *arguments = SCRATCH_ARRAY(Argument, count + 1);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = (Argument){values[i], ""};
    }
    CallSite site = {class ? CALL_STATIC : CALL_VIRTUAL,
                     {receiver, ""},
                     class ? call_load_class(linker->evaluation, class) : NULL,
                     name,
                     arguments,
                     .count = count};
    HostValue result;
    return !linker->evaluation->error && call_overload(linker->evaluation, &site, &result)
               ? result
               : host_reference(0);
}

#define VALUES(...) (HostValue[]){__VA_ARGS__}, COUNT_OF(((HostValue[]){__VA_ARGS__}))
#define CALL(linker, receiver, name, ...) \
    call_with(linker, receiver, NULL, name, VALUES(__VA_ARGS__))

static HostValue ask(Linker *linker, HostValue receiver, const char *name) {
    return call_with(linker, receiver, NULL, name, NULL, 0);
}

static HostValue trusted_lookup(Linker *linker) {
    Evaluation *evaluation = linker->evaluation;
    HostClass *class = is_null(linker->lookup) ? call_load_class(evaluation, LOOKUP) : NULL;
    if (class && call_initialize(evaluation, class)) {
        linker->lookup = access_field_in(evaluation, host_reference(0), class, "IMPL_LOOKUP");
    }
    return linker->lookup;
}

/* Its classes are those that `user`, a java.lang.Class, means by their names. */
static HostValue method_type(Linker *linker, const char *descriptor, HostValue user) {
    HostValue arguments[] = {text_value(descriptor), ask(linker, user, "getClassLoader")};
    return call_with(linker, host_reference(0), METHOD_TYPE, "fromMethodDescriptorString",
                     arguments, COUNT_OF(arguments));
}

/* The compiler has already gathered a variable arity's arguments into their array. */
static HostValue member_handle(Linker *linker, const Link *link, HostValue class) {
    bool is_field = *link->descriptor != '(';
    HostValue type =
        method_type(linker, scratch_format("%s%s", is_field ? "()" : "", link->descriptor), class);
    type = is_field ? ask(linker, type, "returnType") : type;
    HostValue named[] = {class, text_value(link->name), type, class};
    size_t count = COUNT_OF(named) - !same_text(link->finder, "findSpecial");
    HostValue lookup = trusted_lookup(linker);
    HostValue handle = *link->name ? call_with(linker, lookup, NULL, link->finder, named, count)
                                   : CALL(linker, lookup, link->finder, class, type);
    return is_field ? handle : ask(linker, handle, "asFixedArity");
}

static ClassMirror *class_for(Linker *linker, const LambdaClass *lambda);

static HostValue resolve(Linker *linker, const Link *link) {
    if (link->kind == LINK_LAMBDA) {
        ClassMirror *inner = class_for(linker, link->lambda);
        Link constructor = {
            .finder = "findConstructor", "", .descriptor = link->lambda->constructor};
        return member_handle(linker, &constructor, host_reference(inner ? class_object(inner) : 0));
    }
    HostValue class = call_class_object(linker->evaluation, link->class);
    for (size_t i = 0; i < link->dimensions; i++) {
        class = ask(linker, class, "getComponentType");
    }
    return link->kind == LINK_MEMBER ? member_handle(linker, link, class) : class;
}

static HostValue byte_array(Linker *linker, const Buffer *bytes) {
    HostValue array = host_reference(0);
    if (call_new_array(linker->evaluation, "[B", (int32_t)bytes->length, &array)) {
        Datum *elements = SCRATCH_ARRAY(Datum, bytes->length);
        for (size_t i = 0; i < bytes->length; i++) {
            elements[i] = datum_integer(TYPE_BYTE, (int8_t)bytes->bytes[i]);
        }
        array_write(linker->debuggee, array.object, 0, elements, (uint32_t)bytes->length);
    }
    return array;
}

static ClassMirror *define(Linker *linker, const LambdaClass *lambda) {
    HostValue lookup = trusted_lookup(linker);
    HostValue neighbor = host_reference(class_object(lambda->neighbor));
    HostValue bytes = byte_array(linker, lambda->file);
    lookup = CALL(linker, lookup, "in", neighbor);
    lookup = CALL(linker, lookup, "defineHiddenClass", bytes, host_value(TYPE_BOOLEAN, true));
    HostValue defined = ask(linker, lookup, "lookupClass");
    if (linker->evaluation->error) {
        return NULL;
    }
    ClassMirror *class = class_reflected_by(linker->debuggee, defined.object);
    for (size_t i = 0; i < lambda->links.count; i++) {
        HostValue linked = resolve(linker, &lambda->links.items[i]);
        if (linker->evaluation->error) {
            return NULL;
        }
        static_write(class_find_field(class, link_field(i)), datum_from_value(linked));
    }
    object_keep_for_good(linker->debuggee, defined.object);
    return class;
}

/* All that decides what the class does. */
static void append_identity(Buffer *out, const LambdaClass *lambda) {
    buffer_append(out, lambda->file->bytes, lambda->file->length);
    VECTOR_EACH (link, &lambda->links) {
        buffer_format(out, " %s %zu", link->class, link->dimensions);
        if (link->kind == LINK_MEMBER) {
            buffer_format(out, " %s %s %s", link->finder, link->name, link->descriptor);
        } else if (link->kind == LINK_LAMBDA) {
            append_identity(out, link->lambda);
        }
    }
}

/* Another frame's class may mean other classes by the same names. */
static ClassMirror *class_for(Linker *linker, const LambdaClass *lambda) {
    Buffer *identity = scratch_buffer();
    buffer_format(identity, "%p ", (void *)linker->evaluation->frame_class);
    append_identity(identity, lambda);
    ClassMirror *class = lambda_class_recall(linker->variables, identity);
    if (!class && (class = define(linker, lambda))) {
        lambda_class_remember(linker->variables, identity, class);
    }
    return class;
}

bool lambda_object_new(Evaluation *evaluation, Variables *variables, const Expression *lambda,
                       HostObject *object) {
    ClassMirror *frame_class = mirror_class(evaluation->frame_class);
    LambdaClass *generated = lambda_class_generate(&(LambdaSite){evaluation, frame_class}, lambda);
    size_t count = generated->captures.count;
    Argument *captured = SCRATCH_ARRAY(Argument, count + 1);
    for (size_t i = 0; !evaluation->error && i < count; i++) {
        captured[i].declared = "";
        expression_evaluate(evaluation, generated->captures.items[i], &captured[i].value);
    }
    Linker linker = {evaluation, variables, frame_class->debuggee, host_reference(0)};
    ClassMirror *class = evaluation->error ? NULL : class_for(&linker, generated);
    CallSite site = {CALL_CONSTRUCT, .class = host_class(class),         "<init>", captured,
                     count,          .signature = generated->constructor};
    HostValue made = host_reference(0);
    bool is_made = class && call_overload(evaluation, &site, &made);
    *object = made.object;
    return is_made;
}
