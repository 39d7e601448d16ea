/* Fields, arrays and allocation. A load is merged with an earlier load or store of the same
   address, unless something that may write its alias class has come between them. */
#include "vm/core/object.h"
#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"
#include "vm/jit/ir/numbering.h"
#include "vm/jit/machine.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/jit/runtime/services.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"

void forget_memory(Builder *builder, unsigned alias) {
    uint16_t epoch = new_epoch(builder);
    if (alias == ALIAS_RAW) {
        for (unsigned i = ALIAS_RAW; i < ALIAS_COUNT; i++) {
            builder->memory.epochs[i] = epoch;
        }
        builder->block->written = ~((uint64_t)1 << ALIAS_IMMUTABLE);
    } else if (alias != ALIAS_IMMUTABLE) {
        builder->memory.epochs[alias] = epoch;
        builder->block->written |= (uint64_t)1 << alias;
    }
}

static void set_address(Builder *builder, Node *node, Address address) {
    node_set_address(builder->graph, node, address, builder->memory.epochs[address.alias]);
}

Node *build_load_as(Builder *builder, Address address, Kind kind) {
    if (address.alias == ALIAS_RAW) {
        Node *load = build_node(builder, IR_LOAD, kind, 2, NULL);
        set_address(builder, load, address);
        return load;
    }
    size_t first_new = builder->block->nodes.count;
    Node *value = fold_load(builder->graph, builder->block, address, kind,
                            builder->memory.epochs[address.alias]);
    note_offsets(builder, first_new);
    address.base->shared |= value->operation == IR_LOAD && value->inputs[0] == address.base;
    return value;
}

Node *build_load(Builder *builder, Address address) {
    return build_load_as(builder, address, kind_of_type(address.type));
}

static const Type word_types[] = {[KIND_INT] = TYPE_INT,
                                  [KIND_FLOAT] = TYPE_FLOAT,
                                  [KIND_LONG] = TYPE_LONG,
                                  [KIND_DOUBLE] = TYPE_DOUBLE,
                                  [KIND_REFERENCE] = TYPE_LONG};

Node *build_word(Builder *builder, Node *base, size_t offset, Kind kind) {
    return build_load_as(builder, raw_address(base, offset, word_types[kind]), kind);
}

Node *build_metadata(Builder *builder, Node *record, size_t offset, Kind kind) {
    return build_load_as(builder, metadata_address(record, offset, word_types[kind]), kind);
}

/* Makes a later load of the address give this value. */
static void remember(Builder *builder, Address address, Node *value) {
    Node *load = node_new(builder->graph, IR_LOAD, value->kind, 2, NULL);
    set_address(builder, load, address);
    load->block = builder->block;
    load->replacement = value;
    numbering_add(builder->graph, load);
}

Node *build_write(Builder *builder, Operation operation, Address address, Node *value,
                  Node *expected) {
    Kind kind = operation == IR_STORE ? KIND_UNSET : value->kind;
    Node *inputs[] = {NULL, NULL, value, expected};
    Node *write = build_node(builder, operation, kind, expected ? 4 : 3, inputs);
    set_address(builder, write, address);
    value->shared = true;
    write->unmarked = node_is_null(value) || address.base == builder->fresh;
    return write;
}

void build_store(Builder *builder, Address address, Node *value) {
    build_write(builder, IR_STORE, address, value, NULL);
    /* A store into an object that nothing else can name, and that has not been read, changes no
     * load. */
    const Node *base = address.base;
    if (base->operation != IR_NEW || base->shared || base->block != builder->block ||
        address.alias == ALIAS_RAW) {
        forget_memory(builder, address.alias);
    }
    bool is_whole =
        type_info[address.type].size >= sizeof(int32_t) || address.alias >= ALIAS_FIRST_FIELD;
    if (address.alias != ALIAS_RAW && is_whole) {
        remember(builder, address, value);
    }
}

Node *build_class_of(Builder *builder, Node *object) {
    ObjectFacts facts = facts_of_object(object, builder->block);
    return facts.exact ? build_class(builder, facts.class)
                       : build_load(builder, class_address(object));
}

/* ---- Fields ---- */

bool build_initialization(Builder *builder, Class *class) {
    if (class_is_initialized(class)) {
        return true;
    }
    if (class->state != CLASS_INITIALIZING) {
        build_trap(builder, REASON_UNREACHED);
        return false;
    }
    /* A thread gets into a class's code only once it may use the class. */
    const Scope *scope = builder->scope;
    if (scope->body->method->holder != class || !method_is_static(scope->body->method)) {
        Node *constant = build_class(builder, class);
        leave_atomic_to_interpreter(builder);
        build_stop(builder, IR_INITIALIZE, KIND_UNSET, INPUTS(constant));
        forget_memory(builder, ALIAS_RAW);
    }
    return true;
}

/* Libraries put their own bytes into a String, and HotSpot lets them see the change. */
static bool may_be_rewritten(const Builder *builder, const Field *field) {
    bool unsealed = strings_are_unsealed;
    if (field->holder == known.String && !unsealed) {
        graph_assume(builder->graph, ASSUME_SEALED_STRINGS, NULL, 0);
    }
    return field->holder == known.String && unsealed;
}

/* Until its constructor has stored it, even an immutable field may be read as zero. */
static bool is_settled(const Builder *builder, const Field *field) {
    if (!field_is_immutable(field) || may_be_rewritten(builder, field)) {
        return false;
    }
    for (const Scope *scope = builder->scope; scope; scope = scope->caller) {
        const Method *method = scope->body->method;
        if (method->holder == field->holder && method->name == SYMBOL("<init>")) {
            return false;
        }
    }
    return true;
}

static Address field_address(Node *object, const Field *field, bool is_immutable) {
    unsigned hash = (uintptr_t)field / sizeof(Field) % (ALIAS_COUNT - ALIAS_FIRST_FIELD);
    /* The collector writes a Reference's fields. */
    unsigned alias = field->access & ACC_VOLATILE || field->holder == known.Reference ? ALIAS_RAW
                     : is_immutable ? ALIAS_IMMUTABLE
                                    : ALIAS_FIRST_FIELD + hash;
    return (Address){.base = object,
                     .offset = (int32_t)field->offset,
                     .type = field->type,
                     .alias = alias,
                     .order = field->access & ACC_VOLATILE ? ORDER_VOLATILE : ORDER_PLAIN,
                     .premise = PREMISE_INSTANCE,
                     .holder = field_is_static(field) ? known.Class : field->holder};
}

void settle_fields(Builder *builder, Node *object, const Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (is_settled(builder, field)) {
            Node *inputs[2];
            Node load = {.operation = IR_LOAD,
                         .kind = kind_of_type(field->type),
                         .input_count = 2,
                         .inputs = inputs};
            set_address(builder, &load, field_address(object, field, false));
            Node *value = numbering_find(builder->graph, &load, builder->block);
            if (value) {
                remember(builder, field_address(object, field, true), value);
            }
        }
    }
}

/* An instruction that has not run may still use what another has resolved. */
static Field *resolved_field(const Scope *scope, const Bytecode *instruction) {
    Field *field = profile_field(scope->body, scope->bci);
    if (field) {
        return field;
    }
    Opcode opcode = instruction->opcode;
    field = pool_resolved(body_pool(scope->body), instruction->index);
    bool writes = opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC;
    bool usable = field && field_is_static(field) == (opcode <= OP_PUTSTATIC) &&
                  !(writes && (field->access & ACC_FINAL));
    return usable ? field : NULL;
}

Node *build_field_load(Builder *builder, Node *object, const Field *field) {
    return build_load(builder, field_address(object, field, false));
}

/* Floating-point values are compared by their bits. */
static void confirm(Builder *builder, Address address, Node *constant) {
    if (kind_is_floating(constant->kind)) {
        address.type = constant->kind == KIND_FLOAT ? TYPE_INT : TYPE_LONG;
        address.alias = ALIAS_RAW;
        constant = constant->kind == KIND_FLOAT ? int_constant(builder, (int32_t)constant->bits)
                                                : long_constant(builder, constant->bits);
    }
    build_guard(builder, (Test){IF_EQUAL, build_load(builder, address), constant},
                REASON_UNREACHED);
}

void confirm_field(Builder *builder, Node *object, const Field *field, Node *constant) {
    confirm(builder, field_address(object, field, false), constant);
}

/* Racing threads may each fill a @Stable field, and MethodHandle writes its final form. */
static bool may_be_overwritten(const Field *field) {
    return !(field->access & ACC_FINAL) ||
           (field->holder == known.MethodHandle && field->offset == method_handle_form_offset());
}

static Node *load_field(Builder *builder, Node *object, Field *field) {
    Node *value = fold_field(builder, object, field);
    if (value && is_deterministic() && may_be_overwritten(field)) {
        confirm_field(builder, object, field, value);
    }
    if (!value) {
        uint32_t first_new = builder->graph->node_count;
        value = build_load(builder, field_address(object, field, is_settled(builder, field)));
        if (value->id >= first_new) {
            declare_type(value, field->holder, field->descriptor->text);
        }
    }
    /* The string routines take no null. Only a String that was never constructed has no bytes. */
    if (field->holder == known.String && !field_is_static(field) &&
        field->offset == string_bytes_offset()) {
        build_guard(builder, test_not_null(builder, value), REASON_NEVER);
    }
    if (field->access & ACC_VOLATILE) {
        forget_memory(builder, ALIAS_RAW);
    }
    return value;
}

void translate_field(Builder *builder, const Bytecode *instruction) {
    Field *field = resolved_field(builder->scope, instruction);
    if (!field) {
        build_trap(builder, REASON_UNREACHED);
        return;
    }
    if (field_is_static(field) && !build_initialization(builder, field->holder)) {
        return;
    }
    bool writes = instruction->opcode == OP_PUTFIELD || instruction->opcode == OP_PUTSTATIC;
    Node *value = writes ? pop(builder) : NULL;
    Node *object = field_is_static(field) ? build_mirror(builder, field->holder) : pop(builder);
    build_null_check(builder, object);
    if (!writes) {
        push(builder, load_field(builder, object, field));
        return;
    }
    value = build_narrow(builder, value, field->type);
    build_store(builder, field_address(object, field, false), value);
}

/* ---- Arrays ---- */

Node *build_length(Builder *builder, Node *array) {
    if (array->operation == IR_NEW_ARRAY) {
        return array->inputs[1];
    }
    if (node_is_constant(array) && array->class && class_is_array(array->class)) {
        return int_constant(builder, array_length(*array->object->handle));
    }
    Address length = {.base = array,
                      .offset = offsetof(Array, length),
                      .type = TYPE_INT,
                      .premise = PREMISE_ARRAY};
    return build_load(builder, length);
}

static Node *check_bounds(Builder *builder, Node *array, Node *index) {
    build_null_check(builder, array);
    Node *length = build_length(builder, array);
    return build_check(builder, (Test){IF_BELOW, index, length}, service_throw_index,
                       INPUTS(index, length));
}

void translate_array_load(Builder *builder, Type type) {
    Node *index = pop(builder);
    Node *array = pop(builder);
    Node *bounds = check_bounds(builder, array, index);
    Node *element = fold_element(builder, array, index, type);
    if (element && is_deterministic()) {
        confirm(builder, element_address(array, index, type, bounds), element);
    }
    if (!element) {
        uint32_t first_new = builder->graph->node_count;
        element = build_load(builder, element_address(array, index, type, bounds));
        if (element->id >= first_new && type == TYPE_REFERENCE) {
            element->class = facts_of_elements(array, builder->block);
        }
    }
    push(builder, element);
}

static bool came_from(const Node *element, const Node *array) {
    return element->operation == IR_LOAD && element->inputs[0] == array &&
           element->alias == alias_of_elements(TYPE_REFERENCE);
}

static void check_element(Builder *builder, Node *array, Node *value) {
    if (node_is_null(value) || came_from(value, array)) {
        return;
    }
    Node *class = build_class_of(builder, array);
    Class *exact = node_as_class(class);
    Address address = metadata_address(class, offsetof(Class, component), TYPE_INT);
    address.premise = PREMISE_COMPONENT;
    Node *component = exact && exact->component ? build_class(builder, exact->component)
                                                : build_load(builder, address);
    build_check(builder, (Test){IF_CASTABLE, value, component}, service_throw_store, INPUTS(value));
}

/* bastore serves booleans too, and keeps only their lowest bit. */
static Node *mask_if_boolean(Builder *builder, Node *array, Node *value) {
    Range range = facts_range(value);
    Class *booleans = primitive_classes[TYPE_BOOLEAN]->array_class;
    if (!booleans || (range.lowest >= 0 && range.highest <= 1)) {
        return value;
    }
    Test is_boolean = {IF_EQUAL, build_class_of(builder, array), build_class(builder, booleans)};
    Node *mask =
        build_select(builder, is_boolean, int_constant(builder, 1), int_constant(builder, -1));
    return build_binary(builder, IR_AND, value, mask);
}

void translate_array_store(Builder *builder, Type type) {
    Node *value = pop(builder);
    Node *index = pop(builder);
    Node *array = pop(builder);
    Node *bounds = check_bounds(builder, array, index);
    if (type == TYPE_REFERENCE) {
        check_element(builder, array, value);
    } else if (type == TYPE_BYTE) {
        value = mask_if_boolean(builder, array, value);
    }
    build_store(builder, element_address(array, index, type, bounds), value);
}

/* ---- Allocation ---- */

Node *build_new(Builder *builder, Class *class) {
    Node *constant = build_class(builder, class);
    Node *object = build_stop(builder, IR_NEW, KIND_REFERENCE, INPUTS(constant));
    object->bits = class->instance_size;
    object->class = class;
    object->exact = object->non_null = true;
    builder->fresh = object;
    return object;
}

Node *build_new_array(Builder *builder, Node *class, unsigned element_shift, Node *length) {
    Node *array = build_stop(builder, IR_NEW_ARRAY, KIND_REFERENCE, INPUTS(class, length));
    array->scale = element_shift;
    array->class = node_as_class(class);
    array->exact = array->class != NULL;
    array->non_null = true;
    return array;
}

static Node *build_dimensions(Builder *builder, Class *class, unsigned dimensions) {
    Node **arguments = ARENA_ARRAY(&builder->graph->arena, Node *, dimensions + 2);
    arguments[0] = build_class(builder, class);
    arguments[1] = int_constant(builder, (int32_t)dimensions);
    for (unsigned i = dimensions; i-- > 0;) {
        arguments[2 + i] = pop(builder);
    }
    Node *array =
        build_runtime_call(builder, service_new_arrays, KIND_REFERENCE, dimensions + 2, arguments);
    array->class = class;
    array->exact = array->non_null = true;
    return array;
}

static Node *build_one_dimension(Builder *builder, Class *class) {
    Node *length = pop(builder);
    Node *constant = build_class(builder, class);
    build_check(builder, (Test){IF_GREATER_EQUAL, length, int_constant(builder, 0)},
                service_new_arrays, INPUTS(constant, int_constant(builder, 1), length));
    return build_new_array(builder, constant, class->element_shift, length);
}

void translate_allocation(Builder *builder, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    Class *class = opcode == OP_NEWARRAY
                       ? primitive_classes[instruction->value]
                       : pool_resolved(body_pool(builder->scope->body), instruction->index);
    if (class && (opcode == OP_NEWARRAY || opcode == OP_ANEWARRAY)) {
        class = class->array_class;
    }
    if (!class) {
        build_trap(builder, REASON_UNREACHED);
    } else if (opcode == OP_MULTIANEWARRAY) {
        push(builder, build_dimensions(builder, class, instruction->value));
    } else if (opcode != OP_NEW) {
        push(builder, build_one_dimension(builder, class));
    } else if (class->access & (ACC_ABSTRACT | ACC_INTERFACE) || class == known.Class) {
        build_trap(builder, REASON_NEVER);
    } else if (build_initialization(builder, class)) {
        push(builder, build_new(builder, class));
    }
}
