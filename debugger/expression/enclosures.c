/* The classes around an expression, and the way to each one's instance. */
#include "debugger/expression/names.h"
#include "debugger/expression/sites.h"
#include "protocol/expression/lookup.h"

enum { DEEPEST_NEST = 32 };

#define RECEIVER_PREFIX "$this$"
#define LABELLED_THIS "this@"

/* Kotlin, Scala and Groovy pass the receiver of an extension as a variable. */
static const char *receiver_label(const LocalVariable *variable) {
    const char *name = variable->name;
    if (starts_with(name, RECEIVER_PREFIX)) {
        return name + strlen(RECEIVER_PREFIX);
    }
    bool is_receiver = same_text(name, "$receiver") || same_text(name, "$this") ||
                       same_text(name, "$self") || (same_text(name, "this") && variable->slot > 0);
    return is_receiver ? "" : NULL;
}

/* An inner receiver has the higher slot. */
static void add_receivers(Compiler *compiler, const Syntax *syntax, EnclosureList *list) {
    VariableList variables = variables_here(compiler);
    for (size_t i = variables.count; i-- > 0;) {
        const char *label = receiver_label(&variables.items[i]);
        if (label) {
            Expression *receiver = local_node(compiler, syntax, &variables.items[i]);
            SCRATCH_PUSH(list, (Enclosure){type_of(receiver), NULL, label, receiver});
        }
    }
}

static Enclosure enclosure_of(Compiler *compiler, ClassMirror *class) {
    return (Enclosure){type_of_this(&compiler->types, class), class,
                       .label = after_last(class_simple_name(class), '$')};
}

static FieldMirror *outer_field(ClassMirror *class) {
    FieldList fields = class_fields(class);
    VECTOR_EACH (field, &fields) {
        if (starts_with((*field)->name, OUTER_PREFIX)) {
            return *field;
        }
    }
    return NULL;
}

static Enclosure outwards(Compiler *compiler, const Syntax *syntax, const Enclosure *inner) {
    FieldMirror *field = inner->instance ? outer_field(inner->class) : NULL;
    ClassMirror *class = field ? scope_find_class(&compiler->classes, field->descriptor)
                               : scope_outer_class(&compiler->classes, inner->class);
    if (!class) {
        return (Enclosure){0};
    }
    Enclosure outer = enclosure_of(compiler, class);
    outer.instance = field ? hidden_field_node(compiler, syntax, inner, field, outer.type) : NULL;
    return outer;
}

EnclosureList enclosures(Compiler *compiler, const Syntax *syntax) {
    EnclosureList list = {0};
    const MethodMirror *method = compiler->classes.location.method;
    if (!method) {
        return list;
    }
    add_receivers(compiler, syntax, &list);
    Enclosure around = enclosure_of(compiler, method->owner);
    if (!method_is_static(method)) {
        around.instance = new_node(compiler, syntax, EXPR_SLOT, around.type, "this");
    }
    for (; around.class && list.count < DEEPEST_NEST;
         around = outwards(compiler, syntax, &around)) {
        SCRATCH_PUSH(&list, around);
    }
    return list;
}

bool is_self(const Syntax *syntax) {
    return syntax->operation == EXPR_FIELD &&
           (same_text(syntax->name, "this") || same_text(syntax->name, "super") ||
            starts_with(syntax->name, LABELLED_THIS));
}

/* The superclass, or the direct superinterface that has this descriptor; or NULL. */
static SourceType *direct_supertype(Compiler *compiler, const Enclosure *around,
                                    const char *interface) {
    TypeList supertypes = direct_supertypes(&compiler->types, around->type);
    VECTOR_EACH (super, &supertypes) {
        if (interface ? super != supertypes.items && same_text((*super)->descriptor, interface)
                      : super == supertypes.items) {
            (*super)->is_super = true;
            return *super;
        }
    }
    return interface ? NULL : around->type;
}

static Expression *find_self(Compiler *compiler, const Syntax *syntax, const char *class) {
    bool is_super = same_text(syntax->name, "super");
    const char *label = strchr(syntax->name, '@');
    EnclosureList list = enclosures(compiler, syntax);
    VECTOR_EACH (around, &list) {
        if (!around->instance || (!around->class && (class || is_super)) ||
            (label && !same_text(label + 1, around->label))) {
            continue;
        }
        bool is_named = !class || same_text(around->class->descriptor, class);
        SourceType *type = is_super   ? direct_supertype(compiler, around, is_named ? NULL : class)
                           : is_named ? around->type
                                      : NULL;
        if (type) {
            return with_type(around->instance, type);
        }
    }
    return NULL;
}

Expression *compile_self(Compiler *compiler, const Syntax *syntax, const char *class) {
    Expression *self = find_self(compiler, syntax, class);
    const MethodMirror *method = compiler->classes.location.method;
    if (!self) {
        fail_at(syntax->at, "There is no \"%s\" %s.", syntax->name,
                !method                              ? "without a stopped thread"
                : class || strchr(syntax->name, '@') ? "of that class here"
                : method_is_lambda_body(method)      ? "in a lambda that does not use it"
                                                     : "in a static method");
    }
    return self;
}
