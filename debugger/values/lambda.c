/* A lambda, by the place where it is written and what it has captured; a method reference, by its
   method. The JDK makes a class for each, whose one method passes its fields and arguments on. */
#include "debugger/mirror/lines.h"
#include "debugger/mirror/pool.h"
#include "debugger/values/summary.h"
#include "protocol/bytecode/bytecode.h"
#include "protocol/support/escape.h"

static bool is_boxing(PoolMember call) {
    const char *descriptor = scratch_format("L%s;", with_replaced(call.class, '.', '/'));
    return (unboxed_type(descriptor) || same_text(call.class, "java.lang.Number")) &&
           (same_text(call.name, "valueOf") || ends_with(call.name, "Value"));
}

/* The one call that is not there to box or unbox. It has no name if that cannot be told. */
static PoolMember find_forwarded_call(MethodMirror *method) {
    MethodCode code = method_code(method);
    PoolMember found = {0};
    PoolMember boxing = {0};
    size_t calls = 0;
    size_t boxings = 0;
    Bytecode instruction;
    for (uint32_t at = 0;
         at < code.length && bytecode_decode(code.bytes, code.length, at, &instruction);
         at += instruction.length) {
        if (!opcode_is_invoke(instruction.opcode) || instruction.opcode == OP_INVOKEDYNAMIC) {
            continue;
        }
        PoolMember call = pool_member(method_pool(method), instruction.index);
        if (is_boxing(call)) {
            boxing = call;
            boxings++;
        } else {
            found = call;
            calls++;
        }
    }
    if (calls == 1 && !same_text(found.class, "java.lang.invoke.MethodHandle")) {
        return found;
    }
    return calls == 0 && boxings == 1 ? boxing : (PoolMember){0};
}

static PoolMember find_target(ClassMirror *class) {
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        if ((*method)->modifiers & ACC_PUBLIC && !method_is_static(*method)) {
            return find_forwarded_call(*method);
        }
    }
    return (PoolMember){0};
}

/* As javac, kotlinc and scalac name them. */
static bool is_lambda_body(const char *name) {
    return strstr(name, "lambda$") || strstr(name, "$anonfun$");
}

/* The captured values are the body's first arguments. */
static void name_captured(Summary *summary, ClassMirror *class, MethodMirror *body) {
    FieldList fields = class_instance_fields(class);
    const Datum *values = object_read_all(summary->debuggee, summary->object.object, fields);
    VariableList arguments = body ? location_variables((CodeLocation){body, 0}) : (VariableList){0};
    for (size_t i = 0; i < fields.count; i++) {
        const char *name = i < arguments.count ? arguments.items[i].name : fields.items[i]->name;
        SCRATCH_PUSH(&summary->content->parts,
                     (Part){body ? name : "receiver", values[i], .field = fields.items[i]});
    }
    summary->content->hides_fields = true;
}

static const char *describe(Summary *summary, ClassMirror *class) {
    PoolMember target = find_target(class);
    if (!target.name) {
        return NULL;
    }
    if (!is_lambda_body(target.name)) {
        if (class_instance_fields(class).count <= 1) {
            name_captured(summary, class, NULL);
        }
        return scratch_format("%s::%s", after_last(target.class, '.'),
                              same_text(target.name, "<init>") ? "new" : target.name);
    }
    const char *descriptor = scratch_format("L%s;", with_replaced(target.class, '.', '/'));
    ClassMirror *host = class_find(summary->debuggee, descriptor, class);
    MethodMirror *body = host ? class_find_method(host, target.name, target.descriptor) : NULL;
    if (!body) {
        return NULL;
    }
    name_captured(summary, class, body);
    LineList lines = method_lines(body);
    CodeLocation start = {body, lines.count ? lines.items[0].bci : 0};
    if (location_line(start) < 0 || !location_file(start)) {
        return scratch_format("in %s", target.name);
    }
    return scratch_format("at %s:%d", location_file(start), location_line(start));
}

/* A dump may lack the code of the library's own lambdas. */
void summarise_lambda(Summary *summary) {
    const char *text = NULL;
    if (TRY(text = describe(summary, mirror_class(summary->class))) && text) {
        escape_text(summary->text, text, strlen(text), "");
    } else {
        summary_give_up(summary);
    }
}
