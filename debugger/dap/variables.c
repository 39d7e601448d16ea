#include "debugger/dap/variables.h"

#include <inttypes.h>

#include "debugger/commands/describe.h"
#include "debugger/dap/heap.h"
#include "debugger/dap/requests.h"
#include "debugger/mirror/debuggee.h"
#include "debugger/support/interrupt.h"
#include "debugger/values/children.h"
#include "protocol/expression/lookup.h"

/* A collection that keeps no count has to be walked for each row that shows it. */
enum { MOST_COUNTED = 10000 };

static Debuggee *debuggee_of(const Listing *listing) {
    return listing->adapter->shell.session.debuggee;
}

static void add_variable(Listing *listing, const char *name, const cJSON *value,
                         const char *expression, const char *target) {
    Child child = child_for_value(listing->adapter, name, value, expression);
    child.target = target;
    /* A string has no children to show the rest of it. */
    if (has(value, "id") && starts_with(child.type, "java.lang.String") &&
        strlen(child.text) > listing->style.limit) {
        child.text = value_text(debuggee_of(listing), datum_object(number_of(value, "id")),
                                full_style(&listing->adapter->shell));
    }
    SCRATCH_PUSH(&listing->children, child);
}

static const cJSON *described(const Listing *listing, Datum value, const char *declared) {
    cJSON *description = result_new();
    value_describe(description, debuggee_of(listing), value, declared, listing->style);
    return description;
}

/* ---- Objects ---- */

/* What follows the parent's expression to give the child; NULL if nothing can. */
static const char *selector_of(const ValueChild *child) {
    if (child->field) {
        return scratch_format(".%s", child->field->name);
    }
    if (child->key.type == TYPE_REFERENCE) {
        return child->key.object ? scratch_format("[#%" PRIu64 "]", child->key.object) : "[null]";
    }
    return *child->name == '[' ? child->name : NULL;
}

/* By id, so that it means this object whatever has been assigned since. */
static const char *target_of(const Listing *listing, const ValueChild *child) {
    ObjectHandle object = listing->parent->object;
    if (child->array) {
        return scratch_format("#%" PRIu64 "[%u]", child->array, child->index);
    }
    const FieldMirror *field = child->field;
    if (field &&
        class_find_field(object_class(debuggee_of(listing), object), field->name) != field) {
        return scratch_format("((%s) #%" PRIu64 ").%s", field->owner->name, object, field->name);
    }
    return selector_of(child) ? scratch_format("#%" PRIu64 "%s", object, selector_of(child)) : NULL;
}

/* A collection has lost its elements' type. If the old element is a string or a box, the
   new one is cast to its class, so that an Integer cannot slip into a list of Longs. */
static const char *cast_like(Debuggee *debuggee, Datum element) {
    ClassMirror *class = element.type == TYPE_REFERENCE && element.object
                             ? object_class(debuggee, element.object)
                             : NULL;
    bool is_exact = class && (same_text(class->descriptor, STRING_DESCRIPTOR) ||
                              unboxed_type(class->descriptor));
    return is_exact ? scratch_format("(%s) ", class->name) : "";
}

/* A collection is changed by its own methods. */
static const char *setter_of(const Listing *listing, const ValueChild *child) {
    const Node *parent = listing->parent;
    ClassMirror *class = object_class(debuggee_of(listing), parent->object);
    const char *method = class_is_subtype(class, "Ljava/util/List;")  ? "set"
                         : class_is_subtype(class, "Ljava/util/Map;") ? "put"
                                                                      : NULL;
    const char *selector = selector_of(child);
    if (!method || !selector || child->field) {
        return NULL;
    }
    return scratch_format("#%" PRIu64 ".%s(%.*s, %s", parent->object, method,
                          (int)(strlen(selector) - strlen("[]")), selector + 1,
                          cast_like(debuggee_of(listing), child->value));
}

static void add_children(Listing *listing, ValueChildren children) {
    const char *parent = listing->parent->expression;
    VECTOR_EACH (child, &children) {
        interrupt_check();
        const char *target = target_of(listing, child);
        bool is_hidden = target && *target == '(';
        const char *expression = parent && selector_of(child) && !is_hidden
                                     ? scratch_format("%s%s", parent, selector_of(child))
                                     : target;
        const char *name = is_hidden ? scratch_format("%s (%s)", child->name,
                                                      class_simple_name(child->field->owner))
                                     : child->name;
        add_variable(listing, escaped(name, ""), described(listing, child->value, child->declared),
                     expression, child->field || child->array ? target : NULL);
        VECTOR_LAST(&listing->children).setter = setter_of(listing, child);
    }
}

static void list_fields(Listing *listing) {
    add_children(listing, value_named_children(debuggee_of(listing),
                                               datum_object(listing->parent->object), false));
}

static void list_elements(Listing *listing, int64_t start, int64_t count) {
    add_children(listing,
                 value_indexed_children(debuggee_of(listing), datum_object(listing->parent->object),
                                        false, start, count));
}

static const NodeKind object_kind = {list_fields, list_elements, heap_list_place};

Child child_for_value(Adapter *adapter, const char *name, const cJSON *value,
                      const char *expression) {
    Debuggee *debuggee = adapter->shell.session.debuggee;
    Child child = {name, item_at(value, "text")->valuestring, text_of(value, "type"), expression};
    ObjectHandle object = number_of(value, "id");
    ChildCounts counts;
    if (object &&
        TRY(counts = value_count_children(debuggee, datum_object(object), false, MOST_COUNTED)) &&
        (counts.named || counts.indexed || debuggee->is_vitro)) {
        child.node = (Node){&object_kind, .object = object, .expression = expression,
                            .named = counts.named + debuggee->is_vitro, .indexed = counts.indexed};
    }
    return child;
}

/* ---- Scopes ---- */

static void add_what_stopped(Listing *listing) {
    Adapter *adapter = listing->adapter;
    const Session *session = &adapter->shell.session;
    if (listing->parent->frame > 0 ||
        number_of(item_at(adapter->shell.last_stop, "thread"), "number") !=
            (int64_t)session_thread_number(&adapter->shell.session, listing->parent->thread)) {
        return;
    }
    if (session->exception) {
        add_variable(listing, "$exception",
                     described(listing, datum_object(session->exception), NULL), "$exception",
                     NULL);
    }
    const cJSON *returned = item_at(adapter->shell.last_stop, "returned");
    if (returned) {
        add_variable(listing, "(returned)", returned,
                     scratch_format("$%lld", number_of(returned, "history")), NULL);
    }
}

static void list_locals(Listing *listing) {
    StackFrame frame = node_frame(listing->adapter, listing->parent);
    add_what_stopped(listing);
    if (frame.location.bci < 0) {
        return;
    }
    cJSON *variables = put_list(result_new(), "variables");
    list_variables(variables, &frame, ARGUMENTS, listing->style);
    list_variables(variables, &frame, LOCALS, listing->style);
    JSON_EACH (variable, variables) {
        const char *name = text_of(variable, "name");
        add_variable(listing, name, variable, name, same_text(name, "this") ? NULL : name);
    }
}

/* The rows have the names that expressions use. */
static void add_cell(Listing *listing, const char *expression, const cJSON *cell) {
    const char *type = text_of(cell, "type");
    const char *name = has(cell, "name")
                           ? scratch_format("%s (%s)", expression, text_of(cell, "name"))
                           : expression;
    if (has(cell, "text")) {
        add_variable(listing, name, cell, expression, expression);
    } else {
        const char *text = same_text(type, "upper") ? "<second half>" : "<unset>";
        SCRATCH_PUSH(&listing->children, (Child){name, text, type});
    }
}

static void list_slot_cells(Listing *listing) {
    StackFrame frame = node_frame(listing->adapter, listing->parent);
    cJSON *slots = put_list(result_new(), "slots");
    if (frame.location.bci >= 0) {
        list_slots(slots, &frame, frame_slots(&frame), listing->style);
    }
    JSON_EACH (slot, slots) {
        add_cell(listing, scratch_format("$slot%lld", number_of(slot, "slot")), slot);
    }
}

static void list_operand_cells(Listing *listing) {
    StackFrame frame = node_frame(listing->adapter, listing->parent);
    cJSON *operands = put_list(result_new(), "operands");
    if (frame.location.bci >= 0) {
        list_operands(operands, frame.debuggee, frame_operands(&frame), listing->style);
    }
    JSON_EACH (operand, operands) {
        add_cell(listing, scratch_format("$op%zu", listing->children.count), operand);
    }
}

static FieldList static_fields(ClassMirror *class) {
    FieldList all = class_fields(class);
    FieldList statics = {0};
    VECTOR_EACH (field, &all) {
        if ((*field)->modifiers & ACC_STATIC && *(*field)->name != '$') {
            SCRATCH_PUSH(&statics, *field);
        }
    }
    return statics;
}

static void list_statics(Listing *listing) {
    ClassMirror *class = node_frame(listing->adapter, listing->parent).location.method->owner;
    FieldList fields = static_fields(class);
    VECTOR_EACH (field, &fields) {
        const char *expression = scratch_format("%s.%s", class->name, (*field)->name);
        add_variable(listing, escaped((*field)->name, ""),
                     described(listing, static_read(*field), (*field)->descriptor), expression,
                     expression);
    }
}

static cJSON *add_scope(cJSON *list, Adapter *adapter, const Node *frame, const char *name,
                        const NodeKind *kind) {
    cJSON *scope = append_object(list);
    put_string(scope, "name", name);
    put_integer(scope, "variablesReference",
                node_add(adapter, &(Node){kind, frame->thread, frame->frame}));
    put_flag(scope, "expensive", kind == &heap_kind);
    return scope;
}

void serve_scopes(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    static const NodeKind locals = {list_locals}, slots = {list_slot_cells},
                          operands = {list_operand_cells}, statics = {list_statics};
    const Node *node = frame_node_named_in(adapter, arguments);
    StackFrame frame = node_frame(adapter, node);
    cJSON *list = put_list(body, "scopes");
    put_string(add_scope(list, adapter, node, "Locals", &locals), "presentationHint", "locals");
    add_scope(list, adapter, node, "Slots", &slots);
    if (frame.debuggee->is_vitro) {
        add_scope(list, adapter, node, "Operands", &operands);
    }
    if (static_fields(frame.location.method->owner).count > 0) {
        add_scope(list, adapter, node, "Statics", &statics);
    }
    if (frame.debuggee->is_vitro) {
        add_scope(list, adapter, node, "Heap", &heap_kind);
    }
}
