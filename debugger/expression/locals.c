/* Local variables, in the frame or captured from the code around it. javac keeps no generic type
   for a captured variable, so that is fetched from where the variable is declared. */
#include "debugger/expression/names.h"
#include "debugger/expression/sites.h"
#include "protocol/expression/lookup.h"

enum { DEEPEST_CAPTURE = 8 };

VariableList variables_here(const Compiler *compiler) {
    return site_variables(compiler->classes.location);
}

static const LocalVariable *variable_at(CodeLocation location, const char *name) {
    VariableList variables = site_variables(location);
    VECTOR_EACH (variable, &variables) {
        if (same_text(variable->name, name)) {
            return variable;
        }
    }
    return NULL;
}

static SourceType *with_arguments_lost(const char *descriptor) {
    return type_from_descriptor(descriptor, type_new(KIND_ERASED, OBJECT_DESCRIPTOR));
}

/* The method's own signature serves where the table has none, as without -g. NULL for a slot that
   is no parameter's. */
static SourceType *parameter_type(Compiler *compiler, MethodMirror *method,
                                  const LocalVariable *variable) {
    uint32_t slot = !method_is_static(method);
    size_t index = 0;
    EACH_PARAMETER (parameter, method->descriptor) {
        if (slot == variable->slot && starts_with(parameter, variable->descriptor)) {
            return method_type_in_scope(&compiler->types, method).parameters.items[index];
        }
        slot += type_info[type_of_letter(*parameter)].slots;
        index++;
    }
    return NULL;
}

static SourceType *captured_type(Compiler *compiler, SiteList sites, size_t first, const char *name,
                                 const char *descriptor, unsigned depth);

static bool lacks_arguments(Compiler *compiler, SourceType *type) {
    while (type->kind == KIND_ARRAY) {
        type = type->component;
    }
    ClassMirror *class =
        type->filler ? scope_find_class(&compiler->classes, type->descriptor) : NULL;
    return class && *class_signature(class) == '<';
}

/* The lambda's own parameter may have the name of a variable further out. */
static SourceType *lambda_parameter_type(Compiler *compiler, CodeLocation location,
                                         const LocalVariable *variable, unsigned depth) {
    SiteList sites = enclosing_sites(location);
    bool is_captured = variable->slot < lambda_captured_slots(location.method);
    SourceType *type =
        is_captured ? captured_type(compiler, sites, 1, variable->name, variable->descriptor, depth)
                    : with_arguments_lost(variable->descriptor);
    SourceType *recovered = lacks_arguments(compiler, type)
                                ? recover_parameter_type(compiler, location, variable)
                                : NULL;
    return recovered ? recovered : type;
}

static SourceType *variable_type(Compiler *compiler, CodeLocation location,
                                 const LocalVariable *variable, unsigned depth) {
    MethodMirror *method = location.method;
    if (*variable->generic || !variable->descriptor[1]) {
        return declared_type(&compiler->types, method, variable);
    }
    bool is_parameter = variable->slot < method_argument_slots(method);
    if (is_parameter && method_is_lambda_body(method)) {
        return lambda_parameter_type(compiler, location, variable, depth);
    }
    SourceType *declared =
        is_parameter && *method->generic ? parameter_type(compiler, method, variable) : NULL;
    if (declared) {
        return declared;
    }
    /* Only Java's compilers write the generic types of locals, so only theirs are raw without. */
    return ends_with(source_name(method->owner), ".java")
               ? type_from_descriptor(variable->descriptor, NULL)
               : type_from_descriptor(variable->descriptor, type_unknown());
}

static SourceType *captured_type(Compiler *compiler, SiteList sites, size_t first, const char *name,
                                 const char *descriptor, unsigned depth) {
    for (size_t i = first; depth < DEEPEST_CAPTURE && i < sites.count; i++) {
        const LocalVariable *original = variable_at(sites.items[i], name);
        if (original && same_text(original->descriptor, descriptor)) {
            return variable_type(compiler, sites.items[i], original, depth + 1);
        }
    }
    ClassMirror *class = sites.count > first ? sites.items[first].method->owner : NULL;
    if (class && class_is_local(class) && depth < DEEPEST_CAPTURE) {
        return captured_type(compiler, declaration_sites(&compiler->classes, class), 0, name,
                             descriptor, depth + 1);
    }
    return with_arguments_lost(descriptor);
}

static Expression *slot_node(Compiler *compiler, const Syntax *syntax, uint32_t slot,
                             SourceType *type, const char *name) {
    Expression *node = new_node(compiler, syntax, EXPR_SLOT, type, name);
    node->number = slot;
    return node;
}

Expression *local_node(Compiler *compiler, const Syntax *syntax, const LocalVariable *variable) {
    SourceType *type = variable_type(compiler, compiler->classes.location, variable, 0);
    /* The slot must be read as what it holds, whatever a signature says. */
    type = type_is_vague(type) ? with_arguments_lost(variable->descriptor) : type;
    return slot_node(compiler, syntax, variable->slot, type, variable->name);
}

Expression *find_local(Compiler *compiler, const Syntax *syntax, const char *name) {
    for (const Binding *binding = compiler->bindings; binding; binding = binding->next) {
        if (same_text(binding->name, name)) {
            return read_binding(compiler, syntax, binding);
        }
    }
    const LocalVariable *variable = variable_at(compiler->classes.location, name);
    return variable ? local_node(compiler, syntax, variable) : NULL;
}

/* The slot of the constructor's parameter that the field is set from, or 0. */
static uint32_t slot_for_field(Compiler *compiler, const MethodMirror *constructor,
                               const FieldMirror *field) {
    FieldList captured = hidden_parameters(&compiler->classes, field->owner).captured;
    size_t wanted = 0;
    for (size_t i = 0; i < captured.count; i++) {
        if (captured.items[i] == field) {
            wanted = descriptor_argument_count(constructor->descriptor) - captured.count + i;
        }
    }
    uint32_t slot = 1;
    EACH_PARAMETER (parameter, constructor->descriptor) {
        if (wanted-- == 0) {
            return starts_with(parameter, field->descriptor) ? slot : 0;
        }
        slot += type_info[type_of_letter(*parameter)].slots;
    }
    return 0;
}

/* A constructor may not have set the field yet. */
Expression *hidden_field_node(Compiler *compiler, const Syntax *syntax, const Enclosure *around,
                              FieldMirror *field, SourceType *type) {
    const MethodMirror *method = compiler->classes.location.method;
    bool is_constructing = around->class == method->owner && same_text(method->name, "<init>");
    uint32_t slot = is_constructing ? slot_for_field(compiler, method, field) : 0;
    if (slot) {
        return slot_node(compiler, syntax, slot, type, field->name);
    }
    Expression *node = new_node(compiler, syntax, EXPR_FIELD, type, field->name);
    node->class = field->owner->descriptor;
    node->signature = field->descriptor;
    return with_child(node, around->instance);
}

/* javac tells a second variable of a name by a number, in no order that can be relied on. */
static FieldMirror *meant_field(Compiler *compiler, const Syntax *syntax, FieldMirror *first,
                                const char *name) {
    ClassScope *scope = &compiler->classes;
    ClassMirror *class = first->owner;
    if (!class_find_field(class, scratch_format("%s$1", first->name))) {
        return first;
    }
    FieldMirror *field =
        field_for_local(scope, class, hidden_parameters(scope, class).captured, name);
    if (!field) {
        fail_at(syntax->at, "This class has captured two variables named %s: %s and %s$1.", name,
                first->name, first->name);
    }
    return field;
}

Expression *find_captured(Compiler *compiler, const Syntax *syntax, const Enclosure *around,
                          const char *name) {
    FieldList fields = around->class ? class_fields(around->class) : (FieldList){0};
    VECTOR_EACH (entry, &fields) {
        FieldMirror *field = *entry;
        if (around->instance && starts_with(field->name, CAPTURED_PREFIX) &&
            same_text(field->name + strlen(CAPTURED_PREFIX), name)) {
            field = meant_field(compiler, syntax, field, name);
            SiteList sites = declaration_sites(&compiler->classes, around->class);
            return hidden_field_node(compiler, syntax, around, field,
                                     captured_type(compiler, sites, 0, name, field->descriptor, 0));
        }
    }
    return NULL;
}

SiteList sites_around_frame(const Compiler *compiler) {
    CodeLocation location = compiler->classes.location;
    return location.method ? enclosing_sites(location) : (SiteList){0};
}

SiteList sites_around_class(Compiler *compiler, ClassMirror *class) {
    return class && class_is_local(class) ? declaration_sites(&compiler->classes, class)
                                          : (SiteList){0};
}

bool may_declare(SiteList sites, const char *name) {
    VECTOR_EACH (site, &sites) {
        if (variable_at(*site, name) || method_variables(site->method).count == 0) {
            return true;
        }
    }
    return sites.count == 0;
}

void refuse_uncaptured(const Syntax *syntax, SiteList sites, const char *capturer) {
    VECTOR_EACH (site, &sites) {
        if (variable_at(*site, syntax->name) && method_variables(site->method).count) {
            fail_at(syntax->at,
                    "%s is a local variable of the code around this %s, which has not captured it.",
                    syntax->name, capturer);
        }
    }
}
