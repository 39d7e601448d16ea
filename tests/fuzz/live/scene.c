#include "tests/fuzz/live/scene.h"

#include "protocol/bytecode/class_format.h"

const char *const role_names[ROLE_COUNT] = {"Toy", "Witness", "Editable", "Spare"};

/* Editable is loaded many times over, and any of its classes will do. */
static JdwpId find_class(Scene *scene, const char *name) {
    jdwp_put_string(&scene->link->body, arena_format(&scene->arena, "L%s;", name));
    JdwpReader reply = link_ask(scene->link, JDWP_VirtualMachine_ClassesBySignature);
    JdwpId found = 0;
    for (size_t count = jdwp_read_count(&reply), seen = 1; seen <= count; seen++) {
        jdwp_read_byte(&reply);
        JdwpId id = jdwp_read_id(&reply);
        jdwp_read_int(&reply);
        found = seen == 1 || below(2 * count) == 0 ? id : found;
    }
    INVARIANT(found);
    return found;
}

/* A class that has been unloaded by now gets one member that is no longer there. */
static Members list_members(Scene *scene, JdwpCommand command, JdwpId class_id) {
    jdwp_put_id(&scene->link->body, class_id);
    JdwpReader reply = link_ask(scene->link, command);
    Members members = {0};
    for (size_t count = jdwp_read_count(&reply), i = 0; i < LARGER(count, 1); i++) {
        Member member = {class_id, jdwp_read_id(&reply)};
        member.name = jdwp_read_string(&reply, &scene->arena);
        member.descriptor = jdwp_read_string(&reply, &scene->arena);
        member.is_static = jdwp_read_int(&reply) & ACC_STATIC;
        VECTOR_PUSH_IN(&scene->arena, &members, member);
    }
    return members;
}

void scene_open(Scene *scene, Link *link) {
    *scene = (Scene){.link = link};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        JdwpId id = scene->classes[role] = find_class(scene, role_names[role]);
        scene->fields[role] = list_members(scene, JDWP_ReferenceType_Fields, id);
        scene->methods[role] = list_members(scene, JDWP_ReferenceType_Methods, id);
    }
}

const Member *any_member(const Members *members) {
    return &members->items[below(members->count)];
}

JdwpId any_seen(const Scene *scene, char letter) {
    AUTO_BUFFER Buffer bytes = {0};
    invent_field(&scene->link->memory, letter, &bytes);
    JdwpReader reader = jdwp_reader(bytes.bytes, bytes.length);
    return jdwp_read_id(&reader);
}

/* The program's own threads are at the two ends of the list. */
JdwpId any_thread(Scene *scene) {
    if (below(2)) {
        return below(16) ? scene->link->stop.thread : any_seen(scene, 't');
    }
    JdwpReader reply = link_ask(scene->link, JDWP_VirtualMachine_AllThreads);
    size_t count = jdwp_read_count(&reply);
    reply.next += JDWP_ID_SIZE * (below(2) ? below(count) : (2 * count - 2 + below(3)) % count);
    return jdwp_read_id(&reply);
}

JdwpId any_toy_thread(Scene *scene) {
    for (int tries = 0; tries < 3; tries++) {
        JdwpId thread = any_thread(scene);
        jdwp_put_id(&scene->link->body, thread);
        JdwpReader reply = link_ask(scene->link, JDWP_ThreadReference_Name);
        if (same_text(jdwp_read_string(&reply, &scene->arena), "toy")) {
            return thread;
        }
    }
    return 0;
}

JdwpId toy_static(Scene *scene, const char *name) {
    VECTOR_EACH (field, &scene->fields[TOY]) {
        if (same_text(field->name, name)) {
            jdwp_put_id(&scene->link->body, field->class_id);
            jdwp_put_int(&scene->link->body, 1);
            jdwp_put_id(&scene->link->body, field->id);
        }
    }
    JdwpReader reply = link_ask(scene->link, JDWP_ReferenceType_GetValues);
    jdwp_read_int(&reply);
    return jdwp_read_value(&reply).bits;
}

JdwpId any_object(Scene *scene) {
    static const char *const names[] = {"shared",  "shared", "shelf", "ratios",
                                        "trouble", "lock",   "motto"};
    return below(4) ? toy_static(scene, ANY_OF(names)) : any_seen(scene, below(4) ? 'o' : 'c');
}

JdwpValue any_value(Scene *scene, const char *descriptor) {
    JdwpTag tag = below(8) && jdwp_tag_size((uint8_t)*descriptor) >= 0 ? (JdwpTag)*descriptor
                                                                       : ANY_OF(value_tags);
    if (jdwp_tag_is_object(tag)) {
        return (JdwpValue){tag, below(6) ? any_object(scene) : 0};
    }
    return (JdwpValue){tag, below(2) ? (uint64_t)ANY_OF(odd_numbers) : below(40)};
}

JdwpLocation any_location(Scene *scene, Role role) {
    const Member *method = any_member(&scene->methods[role]);
    return (JdwpLocation){JDWP_TYPE_CLASS, method->class_id, method->id,
                          below(3) ? (int64_t)below(below(4) ? 24 : 300) : 0};
}

ChosenFrame scene_frame(Scene *scene, JdwpId thread, int32_t depth) {
    jdwp_put_id(&scene->link->body, thread);
    jdwp_put_int(&scene->link->body, depth);
    jdwp_put_int(&scene->link->body, 1);
    JdwpReader reply = link_ask(scene->link, JDWP_ThreadReference_Frames);
    jdwp_read_int(&reply);
    JdwpId id = jdwp_read_id(&reply);
    return (ChosenFrame){thread, id, depth, jdwp_read_location(&reply)};
}
