/* What to say of a name that means nothing, and the names that could have been meant. */
#include <ctype.h>

#include "debugger/expression/names.h"
#include "protocol/expression/lookup.h"

static void add_declared_names(WordList *names, ClassMirror *class, unsigned kinds) {
    uint32_t required = kinds & MEMBERS_STATIC_ONLY ? ACC_STATIC : 0;
    FieldList fields = kinds & MEMBERS_FIELDS ? class_fields(class) : (FieldList){0};
    VECTOR_EACH (field, &fields) {
        const char *name = (*field)->name;
        if (starts_with(name, CAPTURED_PREFIX) && !required) {
            SCRATCH_PUSH(names, name + strlen(CAPTURED_PREFIX));
        } else if (((*field)->modifiers & (required | ACC_SYNTHETIC)) == required) {
            SCRATCH_PUSH(names, name);
        }
    }
    MethodList methods = kinds & MEMBERS_METHODS ? class_methods(class) : (MethodList){0};
    VECTOR_EACH (method, &methods) {
        if (((*method)->modifiers & (required | ACC_SYNTHETIC)) == required &&
            *(*method)->name != '<') {
            SCRATCH_PUSH(names, (*method)->name);
        }
    }
}

WordList member_names(Compiler *compiler, SourceType *type, unsigned kinds) {
    WordList names = {0};
    TypeList supertypes = all_supertypes(&compiler->types, type);
    VECTOR_EACH (super, &supertypes) {
        if (type_class(&compiler->types, *super)) {
            add_declared_names(&names, (*super)->class, kinds);
        }
    }
    return names;
}

WordList names_in_scope(Compiler *compiler, unsigned kinds) {
    WordList names = {0};
    VariableList variables = kinds & MEMBERS_FIELDS ? variables_here(compiler) : (VariableList){0};
    VECTOR_EACH (variable, &variables) {
        SCRATCH_PUSH(&names, variable->name);
    }
    for (const Binding *binding = compiler->bindings; binding; binding = binding->next) {
        SCRATCH_PUSH(&names, binding->name);
    }
    for (ClassMirror *class = compiler->classes.class; class;
         class = scope_outer_class(&compiler->classes, class)) {
        WordList members = member_names(compiler, type_of_class(class, NULL), kinds);
        push_words(&names, members.items, members.count);
    }
    return names;
}

void no_such_member(Compiler *compiler, const Syntax *syntax, SourceType *type, unsigned kinds) {
    const char *close = suggestion(syntax->name, member_names(compiler, type, kinds));
    bool needs_cast = compiler->in_lambda && !*close && !type_as_primitive(type);
    fail_at(syntax->at, "%s has no %s %s.%s", type_name(type_erasure(type)),
            kinds & MEMBERS_METHODS ? "method" : "field", syntax->name,
            needs_cast
                ? " In a lambda only static types count: add a cast, or give the parameter's "
                  "type, as in (Order o) -> o.id."
                : close);
}

static bool subclass_has_member(Compiler *compiler, ClassMirror *class, const char *name,
                                unsigned kinds) {
    ClassList loaded = classes_all(compiler->classes.debuggee);
    VECTOR_EACH (other, &loaded) {
        if ((!(*other)->is_library || class->is_library) && (*other)->kind == CLASS_KIND_CLASS &&
            class_is_subtype(*other, class->descriptor) &&
            words_contain(member_names(compiler, type_of_class(*other, NULL), kinds), name)) {
            return true;
        }
    }
    return false;
}

/* A condition is checked when it is set, so there a concrete class is taken at its word unless a
   subclass is known to have the member. */
static bool may_have_more(Compiler *compiler, const Syntax *syntax, Expression *object,
                          unsigned kinds) {
    ClassMirror *class = scope_find_class(&compiler->classes, object->declared);
    if (!class) {
        return !*object->declared || *object->declared == 'L' || *object->declared == '[';
    }
    uint32_t modifiers = class_modifiers(class);
    if (modifiers & ACC_FINAL) {
        return false;
    }
    return !compiler->is_strict || modifiers & ACC_ABSTRACT ||
           same_text(class->descriptor, OBJECT_DESCRIPTOR) ||
           (node_of(object)->is_generic &&
            !*suggestion(syntax->name, member_names(compiler, type_of(object), kinds))) ||
           subclass_has_member(compiler, class, syntax->name, kinds);
}

void expect_fall_back(Compiler *compiler, const Syntax *syntax, Expression *object,
                      unsigned kinds) {
    if (compiler->in_lambda || !may_have_more(compiler, syntax, object, kinds)) {
        no_such_member(compiler, syntax, type_of(object), kinds);
    }
}

/* Why a name that is no variable may yet have been meant as one. */
static const char *scope_hint(Compiler *compiler, const char *name) {
    MethodMirror *method = compiler->classes.location.method;
    if (!method) {
        return " No thread is stopped.";
    }
    VariableList all = method_has_code(method) ? method_variables(method) : (VariableList){0};
    VECTOR_EACH (variable, &all) {
        if (same_text(variable->name, name)) {
            return " The method's variable of that name is not in scope at this instruction.";
        }
    }
    const char *close = suggestion(name, names_in_scope(compiler, MEMBERS_FIELDS));
    if (!*close && !method_has_code(method)) {
        return " A native method has no variables: \"up\" selects its caller.";
    }
    return *close || all.count ? close : " Without -g, locals have no names: use arg0 or $slot1.";
}

void unknown_name(Compiler *compiler, const Syntax *syntax, const char *dotted) {
    while (syntax->children.count) {
        syntax = syntax->children.items[0];
    }
    const char *class = strchr(dotted, '.');
    while (class && !isupper((unsigned char)class[1])) {
        class = strchr(class + 1, '.');
    }
    if (class && islower((unsigned char)*dotted) && class != strchr(dotted, '.')) {
        int length = (int)(class + 1 + strcspn(class + 1, ".") - dotted);
        fail_at(syntax->at, "No class %.*s is known here.", length, dotted);
    }
    fail_at(syntax->at, "No variable, field or class here is named %s.%s", syntax->name,
            scope_hint(compiler, syntax->name));
}
