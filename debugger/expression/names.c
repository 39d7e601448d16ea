#include "debugger/expression/names.h"

#include <ctype.h>

#include "debugger/values/reader.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"

enum { DEEPEST_NEST = 32 };

const char *compile_type(const Compiler *compiler, const TypeName *type) {
    const char *descriptor = resolve_type(&compiler->classes, type);
    if (!descriptor) {
        fail_at(type->at, "No class %s is known here.", type->name);
    }
    return descriptor;
}

void add_member_names(WordList *names, ClassMirror *class, unsigned kinds) {
    if (!class) {
        return;
    }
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
    add_member_names(names, class_super(class), kinds);
    ClassList interfaces = class_interfaces(class);
    VECTOR_EACH (interface, &interfaces) {
        add_member_names(names, *interface, kinds);
    }
}

static VariableList variables_here(const Compiler *compiler) {
    return compiler->location.method ? location_variables(compiler->location) : (VariableList){0};
}

WordList names_in_scope(const Compiler *compiler, unsigned kinds) {
    WordList names = {0};
    VariableList variables = kinds & MEMBERS_FIELDS ? variables_here(compiler) : (VariableList){0};
    VECTOR_EACH (variable, &variables) {
        SCRATCH_PUSH(&names, variable->name);
    }
    for (ClassMirror *class = compiler->classes.class; class;
         class = scope_outer_class(&compiler->classes, class)) {
        add_member_names(&names, class, kinds);
    }
    return names;
}

const char *unless_erased(const char *descriptor, const char *generic) {
    const char *result = strchr(generic, ')') ? strchr(generic, ')') + 1 : generic;
    return result[strspn(result, "[")] == 'T' ? "" : descriptor;
}

static Expression *slot_node(const Compiler *compiler, const Syntax *syntax, uint32_t slot,
                             const char *descriptor, const char *name) {
    Expression *node = new_node(compiler, syntax, EXPR_SLOT, descriptor, name);
    node->number = slot;
    return node;
}

static Expression *field_node(const Compiler *compiler, const Syntax *syntax, Expression *object,
                              const FieldMirror *field) {
    const char *declared = unless_erased(field->descriptor, field->generic);
    if (field->modifiers & ACC_STATIC) {
        Expression *node = new_node(compiler, syntax, EXPR_STATIC, declared, field->name);
        node->class = field->owner->descriptor;
        return node;
    }
    if (!object) {
        fail_at(syntax->at, "%s is not static, so it needs an object.", syntax->name);
    }
    return with_child(new_node(compiler, syntax, EXPR_FIELD, declared, field->name), object);
}

Enclosure enclosure_innermost(const Compiler *compiler, const Syntax *syntax) {
    const MethodMirror *method = compiler->location.method;
    bool has_this = method && !method_is_static(method);
    return (Enclosure){
        compiler->classes.class,
        has_this ? slot_node(compiler, syntax, 0, method->owner->descriptor, "this") : NULL, 0};
}

Enclosure enclosure_outwards(const Compiler *compiler, const Syntax *syntax, Enclosure inner) {
    Enclosure outer = {.depth = inner.depth + 1};
    if (outer.depth == DEEPEST_NEST) {
        return outer;
    }
    FieldList fields = inner.instance ? class_fields(inner.class) : (FieldList){0};
    VECTOR_EACH (field, &fields) {
        if (starts_with((*field)->name, OUTER_PREFIX)) {
            outer.class = scope_find_class(&compiler->classes, (*field)->descriptor);
            outer.instance = field_node(compiler, syntax, inner.instance, *field);
            return outer;
        }
    }
    outer.class = scope_outer_class(&compiler->classes, inner.class);
    return outer;
}

/* `this` or `super`, of the class with that descriptor or, given NULL, of the innermost. */
static Expression *compile_this(const Compiler *compiler, const Syntax *syntax, const char *class) {
    EACH_ENCLOSURE(around, compiler, syntax) {
        if (around.instance && (!class || same_text(around.class->descriptor, class))) {
            ClassMirror *super =
                same_text(syntax->name, "super") ? class_super(around.class) : NULL;
            around.instance->declared = (super ? super : around.class)->descriptor;
            return around.instance;
        }
    }
    fail_at(syntax->at, "There is no \"%s\" %s.", syntax->name,
            class                       ? "of that class here"
            : compiler->location.method ? "in a static method"
                                        : "without a stopped thread");
}

static Expression *find_variable(const Compiler *compiler, const Syntax *syntax) {
    VariableList variables = variables_here(compiler);
    VECTOR_EACH (variable, &variables) {
        if (same_text(variable->name, syntax->name)) {
            return slot_node(compiler, syntax, variable->slot, variable->descriptor,
                             variable->name);
        }
    }
    EACH_ENCLOSURE(around, compiler, syntax) {
        FieldMirror *field = class_find_field(around.class, syntax->name);
        if (!field) {
            field =
                class_find_field(around.class, scratch_format(CAPTURED_PREFIX "%s", syntax->name));
        }
        if (field) {
            return field_node(compiler, syntax, around.instance, field);
        }
    }
    return NULL;
}

/* Whether the name is the prefix and then a number. */
static bool is_numbered(const char *name, const char *prefix, uint64_t *number) {
    if (!starts_with(name, prefix) || !isdigit((unsigned char)name[strlen(prefix)])) {
        return false;
    }
    char *end;
    *number = strtoull(name + strlen(prefix), &end, 10);
    return !*end;
}

static Expression *compile_slot(const Compiler *compiler, const Syntax *syntax, uint64_t slot) {
    VariableList variables = variables_here(compiler);
    VECTOR_EACH (variable, &variables) {
        if (variable->slot == slot) {
            return slot_node(compiler, syntax, variable->slot, variable->descriptor, syntax->name);
        }
    }
    if (!compiler->location.method) {
        fail_at(syntax->at, "%s needs a stopped thread.", syntax->name);
    }
    Type type =
        slot <= UINT16_MAX ? location_slot_type(compiler->location, (uint32_t)slot) : TYPE_VOID;
    if (type == TYPE_VOID) {
        fail_at(syntax->at, "%s holds no value here.", syntax->name);
    }
    return slot_node(compiler, syntax, (uint32_t)slot,
                     is_primitive(type) ? primitive_descriptor(type) : "", syntax->name);
}

static Expression *compile_history(const Compiler *compiler, const Syntax *syntax,
                                   uint64_t number) {
    size_t count = history_count(compiler->variables);
    if (number < 1 || number > count) {
        fail_at(syntax->at, "There is no %s: the history holds %zu value%s.", syntax->name, count,
                count == 1 ? "" : "s");
    }
    Result past = history_get(compiler->variables, number);
    if (past.value.type == TYPE_VOID) {
        fail_at(syntax->at, "%s is void.", syntax->name);
    }
    Expression *node = new_value(compiler, syntax, value_from_result(&past));
    node->declared = past.declared ? past.declared : node->declared;
    return node;
}

static Expression *compile_dollar(Compiler *compiler, const Syntax *syntax) {
    const char *name = syntax->name;
    size_t last = history_count(compiler->variables);
    uint64_t number = strlen(name) - 1;
    if (same_text(name, "$") || same_text(name, "$$") || is_numbered(name, "$$", &number)) {
        return compile_history(compiler, syntax, number <= last ? last - number : 0);
    }
    if (is_numbered(name, "$", &number)) {
        return compile_history(compiler, syntax, number);
    }
    if (is_numbered(name, "$slot", &number)) {
        return compile_slot(compiler, syntax, number);
    }
    if (same_text(name, "$bci") || same_text(name, "$depth")) {
        return new_node(compiler, syntax, same_text(name, "$bci") ? EXPR_BCI : EXPR_DEPTH, "I",
                        name);
    }
    if (same_text(name, "$exception")) {
        return new_node(compiler, syntax, EXPR_EXCEPTION, "Ljava/lang/Throwable;", name);
    }
    bool is_operand = is_numbered(name, "$op", &number);
    Expression *node = is_operand ? NULL : find_variable(compiler, syntax);
    if (!node) {
        node = new_node(compiler, syntax, is_operand ? EXPR_OPERAND : EXPR_VARIABLE, "", name);
        node->number = is_operand ? SMALLER(number, UINT16_MAX)
                                  : variable_index(compiler->variables, name + 1);
        bool is_access = !is_operand && compiler->accessed && node->number <= VARIABLE_NEW;
        if (is_access && is_primitive(compiler->accessed)) {
            node->declared = primitive_descriptor(compiler->accessed);
        }
        compiler->uses_variables |= !is_operand && !is_access;
    }
    return node;
}

bool is_self(const Syntax *syntax) {
    return syntax->operation == EXPR_FIELD &&
           (same_text(syntax->name, "this") || same_text(syntax->name, "super"));
}

static Meaning simple_meaning(Compiler *compiler, const Syntax *syntax) {
    Expression *value = is_self(syntax)        ? compile_this(compiler, syntax, NULL)
                        : *syntax->name == '$' ? compile_dollar(compiler, syntax)
                                               : find_variable(compiler, syntax);
    const char *class =
        value ? NULL : resolve_simple_class(&compiler->classes, syntax->name, syntax->at);
    return (Meaning){value, class, value || class ? NULL : syntax->name};
}

void no_such_member(const Syntax *syntax, const char *descriptor, ClassMirror *class,
                    unsigned kinds) {
    WordList names = {0};
    add_member_names(&names, class, kinds);
    fail_at(syntax->at, "%s has no %s %s.%s", type_name(descriptor),
            kinds & MEMBERS_METHODS ? "method" : "field", syntax->name,
            suggestion(syntax->name, names));
}

bool may_have_more(const Compiler *compiler, const char *descriptor, ClassMirror *class) {
    if (!class) {
        return !*descriptor || *descriptor == 'L' || *descriptor == '[';
    }
    uint32_t modifiers = class_modifiers(class);
    return !(modifiers & ACC_FINAL) &&
           (!compiler->is_strict || modifiers & ACC_ABSTRACT || !class_super(class));
}

static Expression *compile_field(const Compiler *compiler, const Syntax *syntax,
                                 Expression *object) {
    const char *descriptor = object->declared;
    if (*descriptor == '[' && same_text(syntax->name, "length")) {
        return with_child(new_node(compiler, syntax, EXPR_FIELD, "I", syntax->name), object);
    }
    ClassMirror *class = scope_find_class(&compiler->classes, descriptor);
    FieldMirror *field = class ? class_find_field(class, syntax->name) : NULL;
    if (!field && !may_have_more(compiler, descriptor, class)) {
        no_such_member(syntax, descriptor, class, MEMBERS_FIELDS);
    }
    const char *declared = field ? unless_erased(field->descriptor, field->generic) : "";
    return with_child(new_node(compiler, syntax, EXPR_FIELD, declared, syntax->name), object);
}

static Meaning class_member_meaning(const Compiler *compiler, const Syntax *syntax,
                                    const char *owner) {
    if (is_self(syntax)) {
        return (Meaning){.value = compile_this(compiler, syntax, owner)};
    }
    ClassMirror *class = scope_find_class(&compiler->classes, owner);
    FieldMirror *field = class ? class_find_field(class, syntax->name) : NULL;
    if (field) {
        return (Meaning){.value = field_node(compiler, syntax, NULL, field)};
    }
    const char *nested = resolve_nested_class(&compiler->classes, owner, syntax->name);
    if (nested) {
        return (Meaning){.class = nested};
    }
    if (class) {
        no_such_member(syntax, owner, class, MEMBERS_FIELDS);
    }
    if (compiler->classes.debuggee && debuggee_is_dump(compiler->classes.debuggee)) {
        fail_at(syntax->at, "%s is not among the dump's classes, and a dump cannot load it.",
                type_name(owner));
    }
    Expression *node = new_node(compiler, syntax, EXPR_STATIC, "", syntax->name);
    node->class = owner;
    return (Meaning){.value = node};
}

Meaning compile_meaning(Compiler *compiler, const Syntax *syntax) {
    if (syntax->operation != EXPR_FIELD) {
        return (Meaning){.value = compile(compiler, syntax)};
    }
    if (syntax->children.count == 0) {
        return simple_meaning(compiler, syntax);
    }
    Meaning owner = compile_meaning(compiler, syntax->children.items[0]);
    if (owner.value) {
        return (Meaning){.value = compile_field(compiler, syntax, owner.value)};
    }
    if (owner.class) {
        return class_member_meaning(compiler, syntax, owner.class);
    }
    const char *class = resolve_package_member(&compiler->classes, owner.package, syntax->name);
    return (Meaning){NULL, class,
                     class ? NULL : scratch_format("%s.%s", owner.package, syntax->name)};
}

/* Why a name that is no variable may yet have been meant as one. */
static const char *scope_hint(const Compiler *compiler, const char *name) {
    MethodMirror *method = compiler->location.method;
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
    return *close || all.count ? close : " Without -g, locals have no names: use arg0 or $slot1.";
}

void unknown_name(const Compiler *compiler, const Syntax *syntax, const char *dotted) {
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

Expression *compile_name(Compiler *compiler, const Syntax *syntax) {
    Meaning meaning = compile_meaning(compiler, syntax);
    if (meaning.package) {
        unknown_name(compiler, syntax, meaning.package);
    }
    if (meaning.class) {
        fail_at(syntax->at, "%s is a class, not a value.", type_name(meaning.class));
    }
    return meaning.value;
}
