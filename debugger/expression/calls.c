/* Compiles calls and `new`. */
#include "debugger/expression/names.h"
#include "debugger/values/reader.h"
#include "protocol/expression/lookup.h"

static bool has_method(const Compiler *compiler, ClassMirror *class, const char *name) {
    Overload ignored;
    return lookup_overload(compiler->lookups, host_class(class), name, NULL, 0, &ignored) !=
           SELECTION_NO_SUCH_NAME;
}

/* Gives the call its type, if the declared types alone decide it. `first` is the first argument.
   The evaluator chooses again, and reports what is wrong with the arguments. */
static Expression *typed_call(const Compiler *compiler, const Syntax *syntax, Expression *call,
                              const char *owner, size_t first) {
    ClassMirror *class = scope_find_class(&compiler->classes, owner);
    if (!class || !has_method(compiler, class, call->name)) {
        if (first ? !may_have_more(compiler, owner, class) : class != NULL) {
            no_such_member(syntax, owner, class, MEMBERS_METHODS);
        }
        return call;
    }
    size_t count = call->child_count - first;
    JavaType *types = SCRATCH_ARRAY(JavaType, count);
    for (size_t i = 0; i < count; i++) {
        types[i].descriptor = call->children[first + i]->declared;
        if (!*types[i].descriptor) {
            return call;
        }
    }
    Overload chosen;
    if (lookup_overload(compiler->lookups, host_class(class), call->name, types, count, &chosen) ==
        SELECTION_FOUND) {
        const MethodMirror *method = chosen.method.handle;
        call->declared = unless_erased(descriptor_result(method->descriptor), method->generic);
    }
    return call;
}

static Expression *call_on(Compiler *compiler, const Syntax *syntax, Meaning owner,
                           Operation operation) {
    Expression *call =
        new_node(compiler, syntax, owner.value ? operation : EXPR_CALL_STATIC, "", syntax->name);
    if (owner.value) {
        with_child(call, owner.value);
    } else {
        call->class = owner.class;
    }
    with_children(compiler, call, syntax, syntax->operation == EXPR_CALL);
    return typed_call(compiler, syntax, call, owner.value ? owner.value->declared : owner.class,
                      owner.value != NULL);
}

static Expression *compile_simple_call(Compiler *compiler, const Syntax *syntax) {
    bool wants_age = same_text(syntax->name, operation_spelling(EXPR_AGE));
    if (wants_age || same_text(syntax->name, operation_spelling(EXPR_SPACE))) {
        if (syntax->children.count != 1) {
            fail_at(syntax->at, "%s takes one object.", syntax->name);
        }
        Expression *node = new_node(compiler, syntax, wants_age ? EXPR_AGE : EXPR_SPACE,
                                    wants_age ? "I" : STRING_DESCRIPTOR, "");
        return with_children(compiler, node, syntax, 0);
    }
    EACH_ENCLOSURE(around, compiler, syntax) {
        if (has_method(compiler, around.class, syntax->name)) {
            Meaning owner = {around.instance, .class = around.class->descriptor};
            return call_on(compiler, syntax, owner, EXPR_CALL);
        }
    }
    fail_at(syntax->at, "No method here is named %s.%s", syntax->name,
            suggestion(syntax->name, names_in_scope(compiler, MEMBERS_METHODS)));
}

/* An inner class's constructor takes its outer instance first, which Java's source leaves out. */
static Expression *outer_argument(const Compiler *compiler, const Syntax *syntax,
                                  ClassMirror *class) {
    FieldList fields = class ? class_fields(class) : (FieldList){0};
    VECTOR_EACH (field, &fields) {
        if (!starts_with((*field)->name, OUTER_PREFIX)) {
            continue;
        }
        EACH_ENCLOSURE(around, compiler, syntax) {
            if (around.instance && class_is_subtype(around.class, (*field)->descriptor)) {
                return around.instance;
            }
        }
    }
    return NULL;
}

static Expression *compile_new(Compiler *compiler, const Syntax *syntax) {
    const char *descriptor = compile_type(compiler, &syntax->type);
    ClassMirror *class = scope_find_class(&compiler->classes, descriptor);
    if (*descriptor != 'L' || (class && class_modifiers(class) & (ACC_ABSTRACT | ACC_ENUM))) {
        fail_at(syntax->type.at, "%s cannot be instantiated.", type_name(descriptor));
    }
    Expression *node = new_node(compiler, syntax, EXPR_NEW, descriptor, "");
    node->class = descriptor;
    Expression *outer = outer_argument(compiler, syntax, class);
    return with_children(compiler, outer ? with_child(node, outer) : node, syntax, 0);
}

Expression *compile_call(Compiler *compiler, const Syntax *syntax) {
    if (syntax->operation == EXPR_NEW) {
        return compile_new(compiler, syntax);
    }
    if (syntax->operation == EXPR_CALL_STATIC) {
        return compile_simple_call(compiler, syntax);
    }
    const Syntax *receiver = syntax->children.items[0];
    Meaning owner = compile_meaning(compiler, receiver);
    if (owner.package) {
        unknown_name(compiler, receiver, owner.package);
    }
    bool is_super = is_self(receiver) && same_text(receiver->name, "super");
    return call_on(compiler, syntax, owner, is_super ? EXPR_CALL_SUPER : EXPR_CALL);
}
