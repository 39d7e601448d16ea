/* Event requests of every kind, with every modifier and with compiled conditions. */
#include "protocol/expression/expression.h"
#include "tests/fuzz/live/moves.h"

static const char *const descriptors[] = {
    "",        "", "I", "I", "J", "D", "Z", "C", "LToy;", "[LToy;", "[D", "Ljava/lang/String;",
    "LAbsent;"};

#define X(name, spelling, fewest, most) fewest,
static const uint8_t fewest_children[] = {EXPRESSION_OPERATIONS(X)};
#undef X

static Expression *new_node(Scene *scene, Operation operation, size_t child_count) {
    Expression *node = ARENA_NEW(&scene->arena, Expression);
    *node = (Expression){.operation = operation,
                         .signature = "",
                         .declared = "",
                         .class = "LToy;",
                         .name = any_member(&scene->fields[TOY])->name,
                         .number = below(8) ? below(5) : (uint64_t)ANY_OF(odd_numbers),
                         .child_count = child_count,
                         .children = ARENA_ARRAY(&scene->arena, Expression *, child_count)};
    return node;
}

static Expression *wrap(Scene *scene, Operation operation, Expression *child) {
    Expression *node = new_node(scene, operation, 1);
    node->children[0] = child;
    return node;
}

/* It is a toy, or else it fails. */
static Expression *any_toy(Scene *scene) {
    Expression *node = new_node(scene, below(2) ? EXPR_STATIC : EXPR_SLOT, 0);
    node->name = "shared";
    return wrap(scene, EXPR_CAST, node);
}

static Expression *any_toy_place(Scene *scene, bool is_toy_frame) {
    return below(2) ? wrap(scene, EXPR_FIELD, any_toy(scene))
                    : new_node(scene, is_toy_frame && below(2) ? EXPR_SLOT : EXPR_STATIC, 0);
}

static Expression *any_expression(Scene *scene, int depth, bool is_toy_frame) {
    Operation operation = (Operation)below(depth ? EXPR_OPERATION_COUNT : EXPR_SPACE);
    bool is_call = operation >= EXPR_CALL && operation <= EXPR_NEW;
    Expression *node = new_node(
        scene, operation, fewest_children[operation] + (operation >= EXPR_CALL ? below(2) : 0));
    for (size_t i = 0; i < node->child_count; i++) {
        node->children[i] = any_expression(scene, (int)below((size_t)depth), is_toy_frame);
    }
    if (operation >= EXPR_ASSIGN && operation <= EXPR_UPDATE_AFTER) {
        node->children[0] = any_toy_place(scene, is_toy_frame);
        node->number = EXPR_MULTIPLY + below(EXPR_OR - EXPR_MULTIPLY + 1);
    } else if (is_call) {
        node->name = any_member(&scene->methods[TOY])->name;
        if (operation <= EXPR_CALL_SUPER) {
            node->children[0] = any_toy(scene);
        }
    } else if (operation == EXPR_OBJECT) {
        node->number = any_object(scene);
    } else if (operation == EXPR_FORMAT) {
        node->name = below(2) ? "%s" : "%d %n";
    } else if (operation >= EXPR_NEW_ARRAY) {
        node->class = below(2) ? "[LToy;" : "[[D";
    } else {
        node->declared = ANY_OF(descriptors);
        node->class = below(2) ? node->class : descriptors[2 + below(COUNT_OF(descriptors) - 2)];
    }
    return node;
}

/* Mostly a comparison, since only a boolean can be a condition. */
static JdwpBytes any_condition(Scene *scene, bool is_toy_frame) {
    Expression *root = new_node(scene, below(2) ? EXPR_EQUAL : EXPR_NOT_EQUAL, 2);
    root->children[0] = any_expression(scene, 3, is_toy_frame);
    root->children[1] = below(2) ? root->children[0] : any_expression(scene, 0, is_toy_frame);
    AUTO_BUFFER Buffer encoded = {0};
    expression_encode(&encoded, below(4) ? root : root->children[0]);
    return (JdwpBytes){arena_copy(&scene->arena, encoded.bytes, encoded.length), encoded.length};
}

static void aim_ids(Scene *scene, Role role, JdwpModifier *modifier) {
    const char *layout = jdwp_modifier_info(modifier->kind).layout;
    modifier->thread = strchr(layout, 't') ? any_thread(scene) : 0;
    modifier->object = strchr(layout, 'o') ? any_object(scene) : 0;
    modifier->class_id = below(8) ? scene->classes[role] : any_seen(scene, 'c');
    modifier->field = below(8) ? any_member(&scene->fields[role])->id : any_seen(scene, 'f');
    modifier->location = any_location(scene, role);
    if (modifier->kind == JDWP_MODIFIER_EXCEPTION_ONLY && below(4)) {
        modifier->class_id = 0;
    }
}

static JdwpModifier any_modifier(Scene *scene, JdwpModifierKind kind, Role role,
                                 bool is_toy_frame) {
    static const char *const patterns[] = {"Toy", "Toy*", "*ness", "Editable", "java.*", "*.java"};
    JdwpModifier modifier = {
        .kind = kind,
        .text = text_bytes(below(8) ? ANY_OF(patterns) : ANY_OF(odd_texts)),
        .number = (int32_t)(below(8) ? (int64_t)below(2) + (kind == JDWP_MODIFIER_COUNT)
                                     : ANY_OF(odd_numbers)),
        .second_number = (int32_t)below(kind == JDWP_MODIFIER_STEP ? 3 : 8),
        .flag = (uint8_t)below(16),
        .second_flag = (uint8_t)below(2)};
    aim_ids(scene, role, &modifier);
    if (kind == JDWP_MODIFIER_CONDITION || kind == JDWP_MODIFIER_PRINT) {
        modifier.text = any_condition(scene, is_toy_frame);
    }
    return modifier;
}

/* The modifier that such a request needs, or usually has. */
static JdwpModifierKind usual_modifier(JdwpEventKind kind) {
    static const JdwpModifierKind places[] = {JDWP_MODIFIER_FIELD_ONLY, JDWP_MODIFIER_ELEMENT_ONLY,
                                              JDWP_MODIFIER_LOCAL_ONLY};
    switch (kind) {
    case JDWP_EVENT_SINGLE_STEP:
        return JDWP_MODIFIER_STEP;
    case JDWP_EVENT_BREAKPOINT:
        return JDWP_MODIFIER_LOCATION_ONLY;
    case JDWP_EVENT_EXCEPTION:
        return JDWP_MODIFIER_EXCEPTION_ONLY;
    case JDWP_EVENT_FIELD_ACCESS:
    case JDWP_EVENT_FIELD_MODIFICATION:
        return JDWP_MODIFIER_FIELD_ONLY;
    case JDWP_EVENT_WATCH:
        return ANY_OF(places);
    case JDWP_EVENT_PROMOTION:
        return JDWP_MODIFIER_INSTANCE_ONLY;
    case JDWP_EVENT_METHOD_ENTRY:
    case JDWP_EVENT_METHOD_EXIT:
    case JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE:
        return below(4) ? JDWP_MODIFIER_CLASS_ONLY : JDWP_MODIFIER_THREAD_ONLY;
    default:
        return JDWP_MODIFIER_SKIP;
    }
}

void set_request(Scene *scene) {
    static const JdwpEventKind common[] = {JDWP_EVENT_BREAKPOINT, JDWP_EVENT_BREAKPOINT,
                                           JDWP_EVENT_SINGLE_STEP, JDWP_EVENT_WATCH};
    static const JdwpModifierKind deep[] = {JDWP_MODIFIER_CONDITION, JDWP_MODIFIER_PRINT,
                                            JDWP_MODIFIER_COUNT, JDWP_MODIFIER_PLACED_CONDITIONS};
    JdwpEventKind kind = below(2) ? ANY_OF(common) : ANY_OF(event_kinds);
    Role role = below(2) ? TOY : (Role)below(SPARE);
    JdwpModifier modifiers[3];
    size_t count = 1 + below(COUNT_OF(modifiers));
    for (size_t i = 0; i < count; i++) {
        JdwpModifierKind chosen = i == 0     ? usual_modifier(kind)
                                  : below(2) ? ANY_OF(deep)
                                             : ANY_OF(modifier_kinds);
        modifiers[i] =
            any_modifier(scene, chosen, role, kind == JDWP_EVENT_BREAKPOINT && role == TOY);
    }
    Buffer *body = &scene->link->body;
    jdwp_put_byte(body, kind);
    jdwp_put_byte(body, (unsigned)below(3));
    jdwp_put_int(body, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        jdwp_put_modifier(body, &modifiers[i]);
    }
    JdwpReader reply = link_ask(scene->link, JDWP_EventRequest_Set);
    if (jdwp_remaining(&reply)) {
        VECTOR_PUSH_IN(&scene->arena, &scene->requests, (MadeRequest){kind, jdwp_read_int(&reply)});
    }
}

void clear_request(Scene *scene) {
    if (scene->requests.count) {
        size_t index = below(scene->requests.count);
        jdwp_put_byte(&scene->link->body, scene->requests.items[index].kind);
        jdwp_put_int(&scene->link->body, scene->requests.items[index].id);
        VECTOR_SWAP_REMOVE(&scene->requests, index);
        link_ask(scene->link, JDWP_EventRequest_Clear);
    }
}

void place_condition(Scene *scene) {
    JdwpId thread = any_thread(scene);
    JdwpBytes condition = any_condition(scene, false);
    VECTOR_EACH (request, &scene->requests) {
        if (request->kind == JDWP_EVENT_WATCH || request->kind == JDWP_EVENT_EXCEPTION) {
            jdwp_put_int(&scene->link->body, request->id);
            jdwp_put_id(&scene->link->body, thread);
            jdwp_put_int(&scene->link->body, below(4) == 0);
            jdwp_put_bytes(&scene->link->body, condition.bytes, below(8) ? condition.length : 0);
            link_ask(scene->link, JDWP_Vitro_PlaceCondition);
        }
    }
}
