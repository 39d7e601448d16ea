/* Calls. The target is found, in this order, from the receiver's known class, from the class
   hierarchy, from the classes that the site has seen, and at last from the dispatch tables. */
#include "vm/core/lookup.h"
#include "vm/interp/interpreter.h"
#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"
#include "vm/jit/hooks.h"
#include "vm/jit/machine.h"
#include "vm/jit/passes/list.h"
#include "vm/jit/runtime/services.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"

/* A class seen less often than this is not worth a test of its own. */
static const float least_share = 0.25F;
/* Where a site has seen further classes, their call through the table must not look cold. */
static const float greatest_share = 0.8F;

static Node *call_exactly(Builder *builder, const Call *call);
static Node *call_selected(Builder *builder, const Call *call, Class *owner);

/* ---- The call itself ---- */

static void pass_in_memory(Builder *builder, unsigned count, Node *const *arguments) {
    Node *record = build_word(builder, builder->running_thread, offsetof(Thread, frame), KIND_LONG);
    for (unsigned slot = ARGUMENT_REGISTERS; slot < count; slot++) {
        Node *value = arguments[slot];
        if (value) {
            Type type = value->kind == KIND_FLOAT    ? TYPE_FLOAT
                        : value->kind == KIND_DOUBLE ? TYPE_DOUBLE
                                                     : TYPE_LONG;
            build_write(builder, IR_STORE, raw_address(record, passed_slot_offset(slot), type),
                        value, NULL);
        }
    }
}

/* A slot that holds nothing has the thread as its input, which is never passed. */
static Node *build_call_node(Builder *builder, Operation operation, Kind kind, unsigned count,
                             Node *const *arguments, Node *target) {
    for (unsigned i = 0; i < count; i++) {
        if (arguments[i]) {
            arguments[i]->shared = true;
        }
    }
    if (count > ARGUMENT_REGISTERS) {
        pass_in_memory(builder, count, arguments);
        count = ARGUMENT_REGISTERS;
    }
    Node *call = build_node(builder, operation, kind, count + (target != NULL), NULL);
    for (unsigned i = 0; i < count; i++) {
        call->inputs[i] = arguments[i] ? arguments[i] : builder->running_thread;
    }
    if (target) {
        call->inputs[count] = target;
    }
    call->pauses_clock = builder->scope->is_atomic;
    builder->graph->calls = true;
    forget_memory(builder, ALIAS_RAW);
    return call;
}

Node *build_runtime_call(Builder *builder, Builtin function, Kind kind, unsigned count,
                         Node *const *arguments) {
    Node *call = build_call_node(builder, IR_CALL_RUNTIME, kind, count, arguments, NULL);
    call->function = (void *)function;
    call->state = state_before(builder);
    call->deopt_mode = builder->scope->deopt_mode;
    build_landing(builder, call);
    return call;
}

static Node *build_invocation(Builder *builder, const Call *call, Node *target) {
    Node *node = build_call_node(builder, target ? IR_CALL : IR_CALL_INTERFACE,
                                 kind_of_type(call->result), call->count, call->arguments, target);
    node->method = call->method;
    node->type = call->result == TYPE_BOOLEAN ? TYPE_BOOLEAN : 0;
    node->state = build_state(builder, builder->scope->bci, builder->scope->depth);
    node->deopt_mode = DEOPT_AFTER_CALL;
    declare_type(node, call->method->holder, descriptor_result(call->method->descriptor->text));
    build_landing(builder, node);
    return call->result == TYPE_VOID ? NULL : node;
}

Node *build_plain_call(Builder *builder, const Call *call) {
    keep_class(builder, call->method->holder);
    services_prepare_entry(call->method);
    return build_invocation(builder, call, long_constant(builder, (intptr_t)call->method));
}

/* The verifier lets any object pass for an interface. */
static void require_implementation(Builder *builder, const Call *call, Class *interface) {
    build_guard(builder, (Test){IF_CASTABLE, call->arguments[0], build_class(builder, interface)},
                REASON_NEVER);
}

static Node *call_through_table(Builder *builder, const Call *call, Class *owner) {
    const Method *method = call->method;
    keep_class(builder, method->holder);
    if (class_is_interface(method->holder)) {
        if (class_is_interface(owner) && owner != method->holder) {
            require_implementation(builder, call, owner);
        }
        return build_invocation(builder, call, NULL);
    }
    Node *class = build_class_of(builder, call->arguments[0]);
    Node *table = build_word(builder, class, offsetof(Class, vtable), KIND_LONG);
    return build_invocation(
        builder, call,
        build_word(builder, table, method->table_index * sizeof(Method *), KIND_LONG));
}

static Call redirected(const Call *call, Method *method) {
    return (Call){method, call->arguments, method->argument_slots, call->result};
}

/* ---- Method handles ---- */

static Node *load_reference(Builder *builder, Node *object, uint32_t offset) {
    return build_load(builder, raw_address(object, offset, TYPE_REFERENCE));
}

static Node *load_target(Builder *builder, Node *member_name) {
    return build_word(builder, member_name, member_name_target_offset(), KIND_LONG);
}

/* The library replaces a handle's form, and a form's entry, by others that differ only in their
   bytecode. A recording's clock would show that. */
static Method *confirm_entry(Builder *builder, Node *handle) {
    Class *owner = handle->object->owner;
    Object *form = object_get(*handle->object->handle, method_handle_form_offset());
    Node *known_form = build_object(builder, form, owner);
    Object *entry = object_get(form, lambda_form_entry_offset());
    confirm_field(builder, handle, class_field_at(known.MethodHandle, method_handle_form_offset()),
                  known_form);
    confirm_field(builder, known_form, class_field_at(known.LambdaForm, lambda_form_entry_offset()),
                  build_object(builder, entry, owner));
    return member_name_target(entry);
}

static Node *invoke_basic(Builder *builder, const Call *call) {
    Node *handle = call->arguments[0];
    Object *known_handle = known_instance(handle, known.MethodHandle);
    if (known_handle) {
        Call entry = redirected(call, is_deterministic() ? confirm_entry(builder, handle)
                                                         : method_handle_entry(known_handle));
        return call_exactly(builder, &entry);
    }
    Node *form = load_reference(builder, handle, method_handle_form_offset());
    Node *entry = load_reference(builder, form, lambda_form_entry_offset());
    return build_invocation(builder, call, load_target(builder, entry));
}

static Node *link_to(Builder *builder, const Call *call) {
    Node *member_name = call->arguments[call->count - 1];
    Object *known_name = known_instance(member_name, known.MemberName);
    bool selects = call->method->entry == ENTRY_LINK_VIRTUAL;
    if (!known_name && (selects || has_trapped(builder, REASON_INTRINSIC))) {
        return build_plain_call(builder, call);
    }
    if (known_name && member_name_target(known_name)->entry == ENTRY_REMOVED) {
        return build_plain_call(builder, call);
    }
    if (call->method->name != SYMBOL("linkToStatic")) {
        build_null_check(builder, call->arguments[0]);
    }
    if (!known_name) {
        Call rest = {call->method, call->arguments, call->count - 1, call->result};
        Node *target = load_target(builder, member_name);
        /* A method that was made after its class was linked may have no entry. */
        Node *entry = build_word(builder, target, offsetof(Method, compiled_entry), KIND_LONG);
        build_guard(builder, (Test){IF_NOT_EQUAL, entry, long_constant(builder, 0)},
                    REASON_INTRINSIC);
        return build_invocation(builder, &rest, target);
    }
    Call target = redirected(call, member_name_target(known_name));
    return selects ? call_selected(builder, &target, target.method->holder)
                   : call_exactly(builder, &target);
}

/* A critical C function needs no passage through the gate, and so is a leaf like the VM's own. The
   arguments of linkToNative are the function, its own arguments, and a NativeEntryPoint. */
static Node *link_to_native(Builder *builder, const Call *call) {
    Node *function = call->arguments[0];
    Object *entry_point = known_instance(call->arguments[call->count - 1], known.NativeEntryPoint);
    if (is_deterministic() || !entry_point || !node_is_constant(function) ||
        !foreign_is_leaf(entry_point)) {
        return build_plain_call(builder, call);
    }
    Node *inputs[call->count];
    unsigned count = 0;
    for (unsigned slot = 1; slot < call->count - 1; slot++) {
        Node *value = call->arguments[slot];
        if (value) {
            inputs[count++] = value->kind == KIND_INT
                                  ? build_unary(builder, IR_CONVERT, KIND_LONG, value)
                                  : value;
        }
    }
    Node *result = build_leaf(builder, (void *)(intptr_t)function->bits, kind_of_type(call->result),
                              count, inputs);
    forget_memory(builder, ALIAS_RAW);
    return call->result == TYPE_VOID ? NULL : result;
}

/* ---- Finding the target ---- */

static Node *call_exactly(Builder *builder, const Call *call) {
    Method *method = call->method;
    if (!method->body) {
        method_prepare(method);
    }
    if (method->entry == ENTRY_REMOVED) {
        return build_plain_call(builder, call);
    }
    if (method->entry == ENTRY_INVOKE_BASIC) {
        return invoke_basic(builder, call);
    }
    if (method->entry == ENTRY_LINK_DIRECT || method->entry == ENTRY_LINK_VIRTUAL) {
        return link_to(builder, call);
    }
    if (method->builtin == foreign_downcall) {
        return link_to_native(builder, call);
    }
    Node *result = NULL;
    if (pass_is_enabled(PASS_intrinsics) && build_intrinsic(builder, call, &result)) {
        return result;
    }
    bool inlines = pass_is_enabled(PASS_inlining) && should_inline(builder, call);
    return inlines ? build_inlined(builder, call) : build_plain_call(builder, call);
}

/* NULL when the call would be an error. */
static Method *select_for(Class *receiver, Method *method, Class *owner) {
    if (receiver->state < CLASS_LINKED || class_is_interface(receiver) ||
        !class_is_subtype(receiver, owner)) {
        return NULL;
    }
    Method *selected = method_select_quietly(receiver, method);
    return selected && !(selected->access & ACC_ABSTRACT) ? selected : NULL;
}

static Method *select_by_hierarchy(Builder *builder, const Call *call, Class *owner) {
    ObjectFacts facts = facts_of_object(call->arguments[0], builder->block);
    if (facts.exact) {
        return select_for(facts.class, call->method, owner);
    }
    if (class_is_interface(call->method->holder)) {
        return NULL;
    }
    Class *bound = facts.class && class_is_subtype(facts.class, owner) ? facts.class : owner;
    Method *selected = select_for(bound, call->method, call->method->holder);
    if (!selected || class_is_interface(selected->holder) || selected->overridden) {
        return NULL;
    }
    keep_class(builder, selected->holder);
    graph_assume(builder->graph, ASSUME_NOT_OVERRIDDEN, selected, 0);
    return selected;
}

static void put_commoner_first(SiteProfile *profile) {
    if (profile->counts[1] > profile->counts[0]) {
        *profile = (SiteProfile){.classes = {profile->classes[1], profile->classes[0]},
                                 .counts = {profile->counts[1], profile->counts[0]},
                                 .others = profile->others};
    }
}

/* An inline cache: a test and a direct or inlined call for each class that the site has seen. */
static Node *call_by_profile(Builder *builder, const Call *call, Class *owner) {
    SiteProfile profile = profile_at(builder->scope->body, builder->scope->bci);
    put_commoner_first(&profile);
    float left = (float)profile.counts[0] + (float)profile.counts[1] + (float)profile.others;
    bool complete = !profile.others && builder->prunes && !has_trapped(builder, REASON_PROFILE);
    Node *classes[PROFILED_CLASSES] = {0};
    for (unsigned i = 0; i < PROFILED_CLASSES && profile.classes[i]; i++) {
        classes[i] = build_class(builder, profile.classes[i]);
    }
    EdgeList join = {0};
    for (unsigned i = 0; i < PROFILED_CLASSES && classes[i] && builder->block; i++) {
        Method *selected = select_for(profile.classes[i], call->method, owner);
        float share = (float)profile.counts[i] / (left + 1);
        left -= (float)profile.counts[i];
        if (!selected || (!complete && share < least_share)) {
            break;
        }
        Call cached = redirected(call, selected);
        Test matches = {IF_EXACTLY, call->arguments[0], classes[i]};
        if (complete && (i + 1 == PROFILED_CLASSES || !classes[i + 1])) {
            build_guard(builder, matches, REASON_PROFILE);
            join_add(builder, &join, call_exactly(builder, &cached));
        } else {
            Edge otherwise =
                build_split(builder, matches, complete ? share : SMALLER(share, greatest_share));
            join_add(builder, &join, call_exactly(builder, &cached));
            build_resume(builder, &otherwise);
        }
    }
    if (builder->block) {
        join_add(builder, &join, call_through_table(builder, call, owner));
    }
    return join_finish(builder, &join);
}

/* The receiver is not null. `owner` is the class that the call names. */
static Node *call_selected(Builder *builder, const Call *call, Class *owner) {
    Method *method = call->method;
    if (class_is_interface(owner) &&
        (method->table_index == NOT_IN_TABLE || !class_is_interface(method->holder))) {
        require_implementation(builder, call, owner);
    }
    Method *selected =
        method->table_index == NOT_IN_TABLE ? method : select_by_hierarchy(builder, call, owner);
    if (!selected) {
        return call_by_profile(builder, call, owner);
    }
    Call direct = redirected(call, selected);
    return call_exactly(builder, &direct);
}

/* ---- Instructions ---- */

/* An instruction that has not run may still use what another has resolved. */
static Method *resolved_method(const Scope *scope, const Bytecode *instruction) {
    Method *method = profile_method(scope->body, scope->bci);
    if (method || instruction->opcode == OP_INVOKEDYNAMIC) {
        return method;
    }
    method = pool_resolved(body_pool(scope->body), instruction->index);
    bool usable = method && !method_is_polymorphic(method) &&
                  method_is_static(method) == (instruction->opcode == OP_INVOKESTATIC) &&
                  (instruction->opcode != OP_INVOKESPECIAL || (method->access & ACC_PRIVATE));
    return usable ? method : NULL;
}

static Call pop_call(Builder *builder, Method *method, Node *appendix) {
    Scope *scope = builder->scope;
    Call call = {method, NULL, method->argument_slots, method->result};
    scope->depth -= call.count - (appendix != NULL);
    call.arguments =
        arena_copy(&builder->graph->arena, scope_top(scope), call.count * sizeof(Node *));
    if (appendix) {
        call.arguments[call.count - 1] = appendix;
    }
    return call;
}

static Node *invoke_linked(Builder *builder, const LinkedCall *linked, Opcode opcode) {
    Class *holder = builder->scope->body->method->holder;
    Call call = pop_call(builder, linked->adapter,
                         linked->appendix ? build_rooted(builder, linked->appendix, holder) : NULL);
    if (opcode != OP_INVOKEDYNAMIC) {
        build_null_check(builder, call.arguments[0]);
    }
    return call_exactly(builder, &call);
}

static Node *invoke_resolved(Builder *builder, Method *method, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_INVOKESTATIC && !build_initialization(builder, method->holder)) {
        return NULL;
    }
    Call call = pop_call(builder, method, NULL);
    if (opcode != OP_INVOKESTATIC) {
        build_null_check(builder, call.arguments[0]);
    }
    Class *caller = builder->scope->body->method->holder;
    if (call_checks_receiver(caller, opcode, method)) {
        require_implementation(builder, &call, caller);
    }
    if (opcode == OP_INVOKESTATIC || opcode == OP_INVOKESPECIAL) {
        return call_exactly(builder, &call);
    }
    ConstantPool *pool = body_pool(builder->scope->body);
    Class *owner = pool_resolved(pool, pool_member(pool, instruction->index).owner);
    return call_selected(builder, &call, owner ? owner : method->holder);
}

void translate_invoke(Builder *builder, const Bytecode *instruction) {
    Scope *scope = builder->scope;
    Method *method = resolved_method(scope, instruction);
    const LinkedCall *linked = method ? NULL : profile_linked_call(scope->body, scope->bci);
    if (!method && (!linked || linked->failure)) {
        build_trap(builder, REASON_UNREACHED);
        return;
    }
    Node *result = method ? invoke_resolved(builder, method, instruction)
                          : invoke_linked(builder, linked, instruction->opcode);
    /* A void call of a method handle drops its target's result. */
    if (result && builder->block && (method ? method : linked->adapter)->result != TYPE_VOID) {
        push(builder, result);
    }
}
