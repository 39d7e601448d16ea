/* What a name means (JLS 6.5), and the fields of objects and classes. */
#include "debugger/expression/names.h"

#include "protocol/expression/lookup.h"
#include "protocol/expression/selection.h"
#include "protocol/jdwp/jdwp.h"

bool has_no_effects(const Expression *node) {
    return node->operation == EXPR_SLOT || node->operation == EXPR_BINDING ||
           (node->operation == EXPR_FIELD && starts_with(node->name, OUTER_PREFIX) &&
            has_no_effects(node->children[0]));
}

SourceType *dynamic_type(bool is_in_doubt) {
    return type_new(is_in_doubt ? KIND_ERASED : KIND_UNKNOWN, OBJECT_DESCRIPTOR);
}

/* `object` may be NULL. */
static Expression *field_node(Compiler *compiler, const Syntax *syntax, Expression *object,
                              Member member) {
    FieldMirror *field = member.field;
    bool is_static = field->modifiers & ACC_STATIC;
    if (!is_static && !object) {
        fail_at(syntax->at, "%s is not static, so it needs an object.", syntax->name);
    }
    Expression *node = new_node(compiler, syntax, is_static ? EXPR_STATIC : EXPR_FIELD,
                                field_type(&compiler->types, member.owner, field), field->name);
    node->class = field->owner->descriptor;
    node->signature = field->descriptor;
    node_of(node)->field = field;
    node_of(node)->is_generic = *field->generic == 'T';
    return !object || (is_static && has_no_effects(object)) ? node : with_child(node, object);
}

void expect_sure_import(Compiler *compiler, const Syntax *syntax, const ClassMirror *imported,
                        const ClassMirror *other) {
    if (imported != other && !scope_source(&compiler->classes)) {
        fail_at(syntax->at, "Without the source's imports, %s could be %s's or %s's. Say whose.",
                syntax->name, imported->name, other->name);
    }
}

static Member find_imported_field(Compiler *compiler, const Syntax *syntax) {
    Member found = {0};
    for (int on_demand = 0; on_demand <= 1 && !found.field; on_demand++) {
        ClassList owners = static_import_owners(&compiler->classes, syntax->name, on_demand);
        VECTOR_EACH (owner, &owners) {
            Member member = find_field(&compiler->types, type_of_class(*owner, NULL), syntax->name);
            if (member.is_legal && member.field->modifiers & ACC_STATIC) {
                found = found.field ? found : member;
                expect_sure_import(compiler, syntax, found.field->owner, member.field->owner);
            }
        }
    }
    return found;
}

/* A class may hold a variable that it never names, for a local class that it instantiates. So a
   captured variable counts only from where it is declared. A field that a class does not inherit,
   such as a superclass's private one, comes last of all. */
Expression *find_variable(Compiler *compiler, const Syntax *syntax) {
    Expression *local = find_local(compiler, syntax, syntax->name);
    if (local) {
        return local;
    }
    refuse_uncaptured(syntax, sites_around_frame(compiler), "lambda");
    EnclosureList list = enclosures(compiler, syntax);
    Member unseen = {0};
    Expression *unseen_in = NULL;
    Expression *captured = NULL;
    VECTOR_EACH (around, &list) {
        Member member = find_field(&compiler->types, around->type, syntax->name);
        /* A Kotlin receiver's properties are in scope, although their fields are private. */
        if (member.is_legal || (member.field && !around->class)) {
            return field_node(compiler, syntax, around->instance, member);
        }
        SiteList sites = sites_around_class(compiler, around->class);
        captured = captured ? captured : find_captured(compiler, syntax, around, syntax->name);
        if (captured && may_declare(sites, syntax->name)) {
            return captured;
        }
        refuse_uncaptured(syntax, sites, "class");
        if (member.field && !unseen.field) {
            unseen = member;
            unseen_in = around->instance;
        }
    }
    Member imported = find_imported_field(compiler, syntax);
    if (imported.field && unseen.field) {
        expect_sure_import(compiler, syntax, imported.field->owner, unseen.field->owner);
    }
    return imported.field ? field_node(compiler, syntax, NULL, imported)
           : unseen.field ? field_node(compiler, syntax, unseen_in, unseen)
                          : captured;
}

static Meaning simple_meaning(Compiler *compiler, const Syntax *syntax) {
    Expression *value = is_self(syntax)        ? compile_self(compiler, syntax, NULL)
                        : *syntax->name == '$' ? compile_dollar(compiler, syntax)
                                               : find_variable(compiler, syntax);
    if (value) {
        return (Meaning){.value = value};
    }
    SourceType *variable = type_variable_named(&compiler->types, syntax->name);
    const char *class = variable
                            ? type_erasure(variable)
                            : resolve_simple_class(&compiler->classes, syntax->name, syntax->at);
    return (Meaning){NULL, class, class ? NULL : syntax->name, variable};
}

static Expression *compile_field(Compiler *compiler, const Syntax *syntax, Expression *object) {
    if (is_selection(object)) {
        return compile_count(compiler, syntax, object);
    }
    if (*object->declared == '[' && same_text(syntax->name, "length")) {
        return with_child(
            new_node(compiler, syntax, EXPR_FIELD, type_primitive(TYPE_INT), syntax->name), object);
    }
    SourceType *type = type_of(object);
    unsigned misses = compiler->classes.misses;
    Member member =
        type_is_vague(type) ? (Member){0} : find_field(&compiler->types, type, syntax->name);
    if (member.field) {
        return field_node(compiler, syntax, object, member);
    }
    bool has_missed = compiler->classes.misses > misses;
    if (!has_missed || compiler->in_lambda) {
        expect_fall_back(compiler, syntax, object, MEMBERS_FIELDS);
    }
    bool is_erased = type->kind == KIND_ERASED;
    Expression *node =
        new_node(compiler, syntax, EXPR_FIELD, dynamic_type(is_erased || has_missed), syntax->name);
    node->number = is_erased ? MEMBER_IN_DOUBT : 0;
    return with_child(node, object);
}

static Meaning class_member_meaning(Compiler *compiler, const Syntax *syntax, Meaning qualifier) {
    const char *owner = qualifier.class;
    if (is_self(syntax)) {
        return (Meaning){.value = compile_self(compiler, syntax, owner)};
    }
    SourceType *type = meaning_type(qualifier);
    Member member = find_field(&compiler->types, type, syntax->name);
    if (member.field) {
        return (Meaning){.value = field_node(compiler, syntax, NULL, member)};
    }
    const char *nested = resolve_nested_class(&compiler->classes, owner, syntax->name);
    if (nested) {
        return (Meaning){.class = nested};
    }
    if (type->class || qualifier.variable) {
        no_such_member(compiler, syntax, type, MEMBERS_FIELDS);
    }
    Expression *node = new_node(compiler, syntax, EXPR_STATIC, dynamic_type(true), syntax->name);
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
        expect_value(owner.value);
        return (Meaning){
            .value = compile_field(compiler, syntax, inline_constant(compiler, owner.value))};
    }
    if (owner.class) {
        return class_member_meaning(compiler, syntax, owner);
    }
    const char *class = resolve_package_member(&compiler->classes, owner.package, syntax->name);
    return (Meaning){.class = class,
                     .package =
                         class ? NULL : scratch_format("%s.%s", owner.package, syntax->name)};
}

Expression *compile_variable(Compiler *compiler, const Syntax *syntax) {
    Meaning meaning = compile_meaning(compiler, syntax);
    if (meaning.package) {
        unknown_name(compiler, syntax, meaning.package);
    }
    if (meaning.class) {
        fail_at(syntax->at, "%s is a class, not a value.", type_name(meaning.class));
    }
    return meaning.value;
}

/* An initialised class's String is left to be read, which gives the object with its id. */
Expression *inline_constant(Compiler *compiler, Expression *node) {
    const FieldMirror *field = node->operation == EXPR_STATIC ? node_of(node)->field : NULL;
    HostValue value;
    if (!field ||
        (same_text(field->descriptor, STRING_DESCRIPTOR) && field->owner->debuggee &&
         class_status(field->owner) & JDWP_CLASS_INITIALIZED) ||
        !field_constant(field, &value)) {
        return node;
    }
    Expression *constant =
        with_type(new_value(compiler, node_of(node)->syntax, value), type_of(node));
    return node->child_count ? in_sequence(compiler, node->children[0], constant) : constant;
}

Expression *compile_name(Compiler *compiler, const Syntax *syntax) {
    return inline_constant(compiler, compile_variable(compiler, syntax));
}
