/* Reads generic signatures (JVMS 4.7.9.1), substituting for type variables as it goes. No VM checks
   a signature, so one that is malformed or at odds with its descriptor gives way to that. */
#include "debugger/expression/sites.h"
#include "debugger/expression/types.h"
#include "protocol/expression/lookup.h"

enum { DEEPEST_SIGNATURE = 64, DEEPEST_NEST = 32 };

typedef struct SignatureReader {
    const char *next;
    const Substitution *names;
    unsigned depth;
    bool is_malformed;
} SignatureReader;

/* A type parameter as it is declared. */
typedef struct TypeParameter {
    const char *name;
    const char *bounds; /* in the signature, at the first colon */
} TypeParameter;

typedef VECTOR(TypeParameter) TypeParameters;

static bool accept(SignatureReader *reader, char letter) {
    bool found = *reader->next == letter;
    reader->next += found;
    return found;
}

/* Ends every loop, by leaving nothing to read. */
static SourceType *give_up(SignatureReader *reader) {
    reader->is_malformed = true;
    reader->next = "";
    return type_object();
}

static bool goes_on_until(SignatureReader *reader, char closer) {
    if (!*reader->next) {
        give_up(reader);
    }
    return !reader->is_malformed && !accept(reader, closer);
}

static const char *take_name(SignatureReader *reader, const char *ends) {
    size_t length = strcspn(reader->next, ends);
    reader->next += length;
    return scratch_copy(reader->next - length, length);
}

static SourceType *substitute_for(const Substitution *names, const char *name) {
    while (names && !same_text(names->name, name)) {
        names = names->next;
    }
    return names ? names->type : NULL;
}

static const Substitution *with_name(const Substitution *names, const char *name,
                                     SourceType *type) {
    return arena_copy(scratch(), &(Substitution){name, type, names}, sizeof *names);
}

static SourceType *read_type(SignatureReader *reader);

static SourceType *read_reference(SignatureReader *reader) {
    SourceType *type = read_type(reader);
    return type->kind == KIND_PRIMITIVE ? give_up(reader) : type;
}

static SourceType *read_argument(SignatureReader *reader) {
    return accept(reader, '*')   ? type_wildcard(NULL, NULL)
           : accept(reader, '+') ? type_wildcard(read_reference(reader), NULL)
           : accept(reader, '-') ? type_wildcard(NULL, read_reference(reader))
                                 : read_reference(reader);
}

/* La/Outer<TT;>.Inner<TU;>; */
static SourceType *read_class_type(SignatureReader *reader) {
    SourceType *type = NULL;
    const char *name = NULL;
    do {
        const char *part = take_name(reader, "<.;");
        name = name ? scratch_format("%s$%s", name, part) : part;
        SourceType *outer = type;
        type = type_new(KIND_CLASS, scratch_format("L%s;", name));
        type->outer = outer;
        for (bool has_arguments = accept(reader, '<');
             has_arguments && goes_on_until(reader, '>');) {
            SCRATCH_PUSH(&type->arguments, read_argument(reader));
        }
    } while (accept(reader, '.'));
    return accept(reader, ';') && descriptor_is_field(type->descriptor) ? type : give_up(reader);
}

static SourceType *read_variable(SignatureReader *reader) {
    SourceType *type = substitute_for(reader->names, take_name(reader, ";"));
    return !accept(reader, ';') ? give_up(reader)
           : type               ? type
                                : type_new(KIND_ERASED, OBJECT_DESCRIPTOR);
}

static SourceType *read_type(SignatureReader *reader) {
    Type primitive = type_of_letter(*reader->next);
    SourceType *type;
    if (++reader->depth > DEEPEST_SIGNATURE) {
        type = give_up(reader);
    } else if (accept(reader, '[')) {
        type = type_array_of(read_type(reader));
    } else if (accept(reader, 'L')) {
        type = read_class_type(reader);
    } else if (accept(reader, 'T')) {
        type = read_variable(reader);
    } else if (primitive && (primitive != TYPE_VOID || reader->depth == 1)) {
        reader->next++;
        type = type_primitive(primitive);
    } else {
        type = give_up(reader);
    }
    reader->depth--;
    return type;
}

/* The class bound may be missing, as in T::Ljava/lang/Comparable; */
static TypeList read_bounds(SignatureReader *reader) {
    TypeList bounds = {0};
    while (accept(reader, ':')) {
        if (*reader->next != ':') {
            SCRATCH_PUSH(&bounds, read_reference(reader));
        }
    }
    if (bounds.count == 0) {
        SCRATCH_PUSH(&bounds, give_up(reader));
    }
    return bounds;
}

static TypeParameters read_parameters(SignatureReader *reader) {
    TypeParameters parameters = {0};
    for (bool is_generic = accept(reader, '<'); is_generic && goes_on_until(reader, '>');) {
        const char *name = take_name(reader, ":");
        SCRATCH_PUSH(&parameters, (TypeParameter){name, reader->next});
        read_bounds(reader);
    }
    return reader->is_malformed ? (TypeParameters){0} : parameters;
}

static TypeParameters parameters_of(const char *signature) {
    return read_parameters(&(SignatureReader){.next = signature});
}

static TypeList bounds_of(const TypeParameter *parameter, const Substitution *names) {
    return read_bounds(&(SignatureReader){.next = parameter->bounds, .names = names});
}

static SourceType *intersection_of(TypeList members) {
    if (members.count == 1) {
        return members.items[0];
    }
    SourceType *intersection = type_new(KIND_INTERSECTION, NULL);
    intersection->arguments = members;
    return intersection;
}

/* Adds a type for each parameter to `names`. The bounds come last, as they may mention any. */
static TypeList instantiate(TypeSystem *types, TypeParameters parameters,
                            Instantiation instantiation, const Substitution **names) {
    bool is_given = instantiation.arguments.count == parameters.count;
    TypeList made = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        SourceType *type = is_given               ? instantiation.arguments.items[i]
                           : instantiation.infers ? type_new(KIND_INFERRED, NULL)
                                                  : type_new(KIND_VARIABLE, NULL);
        SCRATCH_PUSH(&made, type);
        *names = with_name(*names, parameters.items[i].name, type);
    }
    for (size_t i = 0; !is_given && i < parameters.count; i++) {
        made.items[i]->upper = intersection_of(bounds_of(&parameters.items[i], *names));
    }
    for (size_t i = 0; !is_given && instantiation.infers && i < parameters.count; i++) {
        TypeList bounds = bounds_of(&parameters.items[i], *names);
        VECTOR_EACH (bound, &bounds) {
            is_subtype(types, made.items[i], *bound);
        }
    }
    return made;
}

/* ---- The type variables around the expression ---- */

static void declare_parameters(TypeSystem *types, const char *signature) {
    instantiate(types, parameters_of(signature), (Instantiation){0}, &types->in_scope);
}

static const char *mark_of(const ClassMirror *class) {
    return scratch_format("code of %s", class->descriptor);
}

/* The sites lie in the code of this class. A mark follows their parameters, for names_in_code. */
static void declare_methods(TypeSystem *types, const ClassMirror *class, SiteList sites) {
    for (size_t i = sites.count; i-- > 0;) {
        declare_parameters(types, sites.items[i].method->generic);
    }
    types->in_scope = with_name(types->in_scope, mark_of(class), NULL);
}

/* A class's parameters are also entered under its descriptor, as the arguments of its own type,
   since an inner declaration may reuse their names. */
static SourceType *declare_class(TypeSystem *types, ClassMirror *class, unsigned depth) {
    ClassMirror *outer = depth < DEEPEST_NEST ? scope_outer_class(types->classes, class) : NULL;
    SourceType *self = type_of_class(class, NULL);
    SourceType *outer_type = outer ? declare_class(types, outer, depth + 1) : NULL;
    if (outer && class_is_local(class)) {
        declare_methods(types, outer, declaration_sites(types->classes, class));
    } else if (outer && !(class_modifiers(class) & ACC_STATIC)) {
        self->outer = outer_type;
    }
    self->arguments = instantiate(types, parameters_of(class_signature(class)), (Instantiation){0},
                                  &types->in_scope);
    types->in_scope = with_name(types->in_scope, class->descriptor, self);
    return self;
}

static const Substitution *types_in_scope(TypeSystem *types) {
    ClassScope *scope = types->classes;
    if (!types->knows_scope && scope->class) {
        types->knows_scope = true;
        declare_class(types, scope->class, 0);
        declare_methods(types, scope->class, enclosing_sites(scope->location));
    }
    return types->in_scope;
}

/* Those in scope in the method of this class that lies around the expression, where an inner
   declaration has not yet hidden them. NULL for any other class. */
static const Substitution *names_in_code(TypeSystem *types, const ClassMirror *class) {
    const char *mark = class ? mark_of(class) : "";
    const Substitution *names = types_in_scope(types);
    while (names && !same_text(names->name, mark)) {
        names = names->next;
    }
    return names;
}

SourceType *type_variable_named(TypeSystem *types, const char *name) {
    return substitute_for(types_in_scope(types), name);
}

SourceType *type_of_this(TypeSystem *types, ClassMirror *class) {
    SourceType *self = substitute_for(types_in_scope(types), class->descriptor);
    return self ? self : type_of_class(class, type_new(KIND_ERASED, OBJECT_DESCRIPTOR));
}

/* ---- Types as seen through a class type ---- */

static bool is_raw(TypeSystem *types, SourceType *type) {
    ClassMirror *class = type_class(types, type);
    return class && !type->filler && type->arguments.count == 0 && *class_signature(class) == '<';
}

/* A local class may mention the type variables around it, and an inner class its outer type's. */
static const Substitution *substitution_of(TypeSystem *types, SourceType *type) {
    ClassMirror *class = type_class(types, type);
    if (!class) {
        return NULL;
    }
    const Substitution *names = type->outer ? substitution_of(types, type->outer)
                                : class_is_local(class)
                                    ? names_in_code(types, scope_outer_class(types->classes, class))
                                    : NULL;
    TypeParameters parameters = parameters_of(class_signature(class));
    for (size_t i = 0; i < parameters.count; i++) {
        SourceType *argument =
            type->arguments.count == parameters.count ? type->arguments.items[i] : type->filler;
        names = with_name(names, parameters.items[i].name, argument);
    }
    return names;
}

static bool has_wildcard(SourceType *type) {
    VECTOR_EACH (argument, &type->arguments) {
        if ((*argument)->kind == KIND_WILDCARD) {
            return true;
        }
    }
    return type->outer && has_wildcard(type->outer);
}

SourceType *type_captured(TypeSystem *types, SourceType *type) {
    type = type_resolved(type);
    if (type->kind != KIND_CLASS || !has_wildcard(type) || !type_class(types, type)) {
        return type;
    }
    SourceType *captured = type_of_class(type->class, NULL);
    captured->outer = type->outer ? type_captured(types, type->outer) : NULL;
    VECTOR_EACH (argument, &type->arguments) {
        SourceType *fresh = *argument;
        if (fresh->kind == KIND_WILDCARD) {
            fresh = type_wildcard(fresh->upper, fresh->lower);
            fresh->kind = KIND_VARIABLE;
        }
        SCRATCH_PUSH(&captured->arguments, fresh);
    }
    TypeParameters parameters = parameters_of(class_signature(type->class));
    const Substitution *names = substitution_of(types, captured);
    for (size_t i = 0; i < SMALLER(parameters.count, type->arguments.count); i++) {
        if (type->arguments.items[i]->kind == KIND_WILDCARD) {
            TypeList bounds = {0};
            TypeList declared = bounds_of(&parameters.items[i], names);
            SCRATCH_PUSH(&bounds, type->arguments.items[i]->upper);
            VECTOR_EACH (bound, &declared) {
                SCRATCH_PUSH(&bounds, *bound);
            }
            captured->arguments.items[i]->upper = types_glb(types, bounds);
        }
    }
    return captured;
}

SourceType *type_of_diamond(TypeSystem *types, ClassMirror *class) {
    SourceType *type = type_of_class(class, NULL);
    const Substitution *names = substitution_of(types, type);
    type->arguments = instantiate(types, parameters_of(class_signature(class)),
                                  (Instantiation){.infers = true}, &names);
    return type;
}

/* A namesake from another loader must not stand in for a loaded class's real supertype. */
static ClassMirror *loaded_supertype(ClassMirror *class, const char *descriptor) {
    ClassMirror *super = class_super(class);
    if (super && same_text(super->descriptor, descriptor)) {
        return super;
    }
    ClassList interfaces = class_interfaces(class);
    VECTOR_EACH (interface, &interfaces) {
        if (same_text((*interface)->descriptor, descriptor)) {
            return *interface;
        }
    }
    return NULL;
}

static TypeList supertypes_of_class(TypeSystem *types, SourceType *type) {
    TypeList supertypes = {0};
    ClassMirror *class = type_class(types, type);
    if (!class) {
        SCRATCH_PUSH(&supertypes, type_object());
        return supertypes;
    }
    SignatureReader reader = {.next = class_signature(class)};
    read_parameters(&reader);
    reader.names = strchr(reader.next, '<') ? substitution_of(types, type) : NULL;
    while (*reader.next) {
        SourceType *super = accept(&reader, 'L') ? read_class_type(&reader) : give_up(&reader);
        if (is_raw(types, type)) {
            super = type_new(KIND_CLASS, super->descriptor);
        }
        super->class = loaded_supertype(class, super->descriptor);
        SCRATCH_PUSH(&supertypes, super);
    }
    types->classes->misses += reader.is_malformed;
    return supertypes;
}

TypeList direct_supertypes(TypeSystem *types, SourceType *type) {
    TypeList supertypes = {0};
    types_count_step(types);
    switch (type->kind) {
    case KIND_CLASS:
        return supertypes_of_class(types, type);
    case KIND_INTERSECTION:
        return type->arguments;
    case KIND_VARIABLE:
    case KIND_WILDCARD:
        SCRATCH_PUSH(&supertypes, type->upper);
        break;
    case KIND_ARRAY:
        SCRATCH_PUSH(&supertypes, type_object());
        SCRATCH_PUSH(&supertypes, type_new(KIND_CLASS, "Ljava/io/Serializable;"));
        SCRATCH_PUSH(&supertypes, type_new(KIND_CLASS, "Ljava/lang/Cloneable;"));
        break;
    case KIND_UNKNOWN:
    case KIND_ERASED:
        SCRATCH_PUSH(&supertypes, type_from_descriptor(type->descriptor, type));
        break;
    default:
        break;
    }
    return supertypes;
}

/* Checks what a signature gave against its descriptor. Where a type variable's meaning is lost,
   the descriptor still gives its bound. */
static SourceType *agreeing_with(const char *descriptor, SourceType *type) {
    SourceType *erased = type_from_descriptor(descriptor, NULL);
    if (type->kind == KIND_ERASED && erased->kind == KIND_CLASS) {
        return type_new(KIND_ERASED, erased->descriptor);
    }
    return type_as_primitive(type) == type_as_primitive(erased) ? type : erased;
}

static SourceType *read_whole(const char *generic, const char *descriptor,
                              const Substitution *names) {
    SignatureReader reader = {.next = generic, .names = names};
    SourceType *type = read_type(&reader);
    return reader.is_malformed ? type_from_descriptor(descriptor, NULL)
                               : agreeing_with(descriptor, type);
}

SourceType *type_from_signature(const char *generic, const char *descriptor) {
    return read_whole(generic, descriptor, NULL);
}

SourceType *declared_type(TypeSystem *types, const MethodMirror *method,
                          const LocalVariable *variable) {
    return read_whole(variable->generic, variable->descriptor,
                      *variable->generic ? names_in_code(types, method->owner) : NULL);
}

SourceType *field_type(TypeSystem *types, SourceType *owner, const FieldMirror *field) {
    bool is_erased = !*field->generic || (!(field->modifiers & ACC_STATIC) && is_raw(types, owner));
    return is_erased ? type_from_descriptor(field->descriptor, NULL)
                     : read_whole(field->generic, field->descriptor, substitution_of(types, owner));
}

static MethodType erased_method_type(const char *descriptor) {
    MethodType type = {.result = type_from_descriptor(descriptor_result(descriptor), NULL)};
    EACH_PARAMETER (parameter, descriptor) {
        SCRATCH_PUSH(&type.parameters, type_from_descriptor(parameter, NULL));
    }
    return type;
}

/* The reader stands after the type parameters. */
static MethodType read_method_type(SignatureReader *reader, const char *descriptor) {
    TypeList parameters = {0};
    for (accept(reader, '('); goes_on_until(reader, ')');) {
        SCRATCH_PUSH(&parameters, read_type(reader));
    }
    SourceType *result = read_type(reader);
    if (reader->is_malformed || parameters.count != descriptor_argument_count(descriptor)) {
        return erased_method_type(descriptor);
    }
    MethodType type = {.result = agreeing_with(descriptor_result(descriptor), result)};
    EACH_PARAMETER (parameter, descriptor) {
        SCRATCH_PUSH(&type.parameters,
                     agreeing_with(parameter, parameters.items[type.parameters.count]));
    }
    return type;
}

MethodType method_type(TypeSystem *types, SourceType *owner, const MethodMirror *method,
                       const char *descriptor, Instantiation instantiation) {
    if (!*method->generic || (!method_is_static(method) && is_raw(types, owner))) {
        return erased_method_type(descriptor);
    }
    SignatureReader reader = {.next = method->generic};
    TypeParameters parameters = read_parameters(&reader);
    reader.names = substitution_of(types, owner);
    TypeList variables = instantiate(types, parameters, instantiation, &reader.names);
    MethodType type = read_method_type(&reader, descriptor);
    type.variables = variables;
    return type;
}

MethodType method_type_in_scope(TypeSystem *types, const MethodMirror *method) {
    SignatureReader reader = {.next = method->generic};
    read_parameters(&reader);
    reader.names = *method->generic ? names_in_code(types, method->owner) : NULL;
    return read_method_type(&reader, method->descriptor);
}
