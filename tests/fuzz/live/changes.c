/* Commands that change the program. What they change is a toy's; all else in them may be wrong. */
#include "protocol/bytecode/descriptor.h"
#include "tests/fuzz/live/moves.h"

/* Other damage could aim the command at something else. */
static void cut_now_and_then(Buffer *body) {
    buffer_truncate(body, below(16) ? body->length : below(body->length));
}

static void send_change(Scene *scene, JdwpCommand command) {
    cut_now_and_then(&scene->link->body);
    link_ask(scene->link, command);
}

/* Another method handle could call anything. */
void write_field(Scene *scene) {
    const Member *field = any_member(&scene->fields[TOY]);
    if (same_text(field->name, "MIX")) {
        return;
    }
    bool to_class = below(8) ? field->is_static : !field->is_static;
    JdwpId holder = to_class ? field->class_id : any_object(scene);
    JdwpValue value = any_value(scene, field->descriptor);
    Buffer *body = &scene->link->body;
    jdwp_put_id(body, holder);
    jdwp_put_int(body, below(16) ? 1 : (int32_t)ANY_OF(odd_numbers));
    jdwp_put_id(body, field->id);
    jdwp_put_untagged(body, value);
    send_change(scene, to_class ? JDWP_ClassType_SetValues : JDWP_ObjectReference_SetValues);
}

void write_elements(Scene *scene) {
    bool holds_toys = below(2);
    JdwpId array = toy_static(scene, holds_toys ? "shelf" : "ratios");
    JdwpValue value = any_value(scene, holds_toys ? "L" : "D");
    Buffer *body = &scene->link->body;
    jdwp_put_id(body, array);
    jdwp_put_int(body, (int32_t)(below(8) ? (int64_t)below(3) : ANY_OF(odd_numbers)));
    jdwp_put_int(body, (int32_t)(below(8) ? 1 : ANY_OF(odd_numbers)));
    jdwp_put_untagged(body, value);
    send_change(scene, JDWP_ArrayReference_SetValues);
}

static bool find_toy_frame(Scene *scene, int32_t depth, ChosenFrame *frame) {
    *frame = scene_frame(scene, any_toy_thread(scene), depth);
    return frame->id && frame->location.class_id == scene->classes[TOY];
}

static JdwpValue any_frame_value(Scene *scene) {
    return any_value(scene, (char[]){"IIIJDFLLL"[below(9)], 0});
}

static void put_frame(Buffer *body, const ChosenFrame *frame) {
    jdwp_put_id(body, frame->thread);
    jdwp_put_id(body, frame->id);
}

void write_slot(Scene *scene) {
    ChosenFrame frame;
    bool is_found = find_toy_frame(scene, (int32_t)below(2), &frame);
    for (int tries = 0; is_found && tries < 4; tries++) {
        JdwpValue value = any_frame_value(scene);
        put_frame(&scene->link->body, &frame);
        jdwp_put_int(&scene->link->body, 1);
        jdwp_put_int(&scene->link->body, (int32_t)below(below(2) ? 3 : 10));
        jdwp_put_value(&scene->link->body, value);
        send_change(scene, JDWP_StackFrame_SetValues);
    }
}

void write_slot_or_operand(Scene *scene) {
    ChosenFrame frame;
    bool is_found = find_toy_frame(scene, (int32_t)below(2), &frame);
    for (int tries = 0; is_found && tries < 4; tries++) {
        JdwpValue value = any_frame_value(scene);
        jdwp_put_id(&scene->link->body, frame.thread);
        jdwp_put_int(&scene->link->body, frame.depth);
        jdwp_put_byte(&scene->link->body, below(4) != 0);
        jdwp_put_int(&scene->link->body, (int32_t)below(3));
        jdwp_put_value(&scene->link->body, value);
        send_change(scene, JDWP_Vitro_SetFrameValue);
    }
}

/* Popping the library's frames could leave it half way through a change, so they start in a toy. */
void pop_frames(Scene *scene) {
    ChosenFrame frame;
    if (find_toy_frame(scene, 0, &frame)) {
        frame = scene_frame(scene, frame.thread, (int32_t)below(below(2) ? 1 : 5));
        put_frame(&scene->link->body, &frame);
        send_change(scene, JDWP_StackFrame_PopFrames);
    }
}

void jump(Scene *scene) {
    ChosenFrame frame;
    if (find_toy_frame(scene, 0, &frame)) {
        jdwp_put_id(&scene->link->body, frame.thread);
        jdwp_put_int(&scene->link->body, frame.depth);
        jdwp_put_int(&scene->link->body, below(2) ? (int32_t)below(24) : 0);
        send_change(scene, JDWP_Vitro_Jump);
    }
}

void force_return(Scene *scene) {
    ChosenFrame frame;
    if (!find_toy_frame(scene, 0, &frame)) {
        return;
    }
    const char *result = "V";
    VECTOR_EACH (method, &scene->methods[TOY]) {
        result =
            method->id == frame.location.method ? descriptor_result(method->descriptor) : result;
    }
    JdwpValue value = any_value(scene, result);
    jdwp_put_id(&scene->link->body, frame.thread);
    jdwp_put_value(&scene->link->body, value);
    send_change(scene, JDWP_ThreadReference_ForceEarlyReturn);
}

void stop_thread(Scene *scene) {
    JdwpId thread = any_toy_thread(scene);
    JdwpId throwable = below(4) ? toy_static(scene, "trouble") : any_object(scene);
    jdwp_put_id(&scene->link->body, thread);
    jdwp_put_id(&scene->link->body, throwable);
    send_change(scene, JDWP_ThreadReference_Stop);
}

static void put_arguments(Scene *scene, const Member *method, Buffer *out) {
    jdwp_put_int(out, (int32_t)descriptor_argument_count(method->descriptor) - (below(16) == 0));
    EACH_PARAMETER (parameter, method->descriptor) {
        jdwp_put_value(out, any_value(scene, parameter));
    }
}

/* On any thread, the witness's too. The reply may wait for a later resume, or never come. */
void invoke(Scene *scene) {
    static const JdwpCommand commands[] = {JDWP_ObjectReference_InvokeMethod,
                                           JDWP_ClassType_InvokeMethod, JDWP_ClassType_NewInstance,
                                           JDWP_InterfaceType_InvokeMethod};
    const Member *method = any_member(&scene->methods[TOY]);
    JdwpCommand command = below(6) == 0            ? ANY_OF(commands)
                          : method->name[0] == '<' ? JDWP_ClassType_NewInstance
                                                   : commands[method->is_static];
    JdwpId class_id = below(16) ? method->class_id : any_seen(scene, 'c');
    bool has_receiver = command == JDWP_ObjectReference_InvokeMethod;
    AUTO_BUFFER Buffer body = {0};
    jdwp_put_id(&body, has_receiver ? any_object(scene) : class_id);
    jdwp_put_id(&body, below(4) ? scene->link->stop.thread : any_thread(scene));
    if (has_receiver) {
        jdwp_put_id(&body, class_id);
    }
    jdwp_put_id(&body, method->id);
    put_arguments(scene, method, &body);
    jdwp_put_int(&body, (int32_t)below(4));
    cut_now_and_then(&body);
    buffer_append(&scene->link->body, body.bytes, body.length);
    link_post(scene->link, command);
    link_pause(scene->link);
}

static Buffer read_file(const char *path) {
    enum { LONGEST = 64 * KIB };
    FILE *stream = fopen(path, "r");
    INVARIANT(stream);
    Buffer file = {0};
    buffer_truncate(&file, fread(buffer_extend(&file, LONGEST), 1, LONGEST, stream));
    fclose(stream);
    return file;
}

static void put_class_file(Scene *scene, Role role) {
    static const char *const editions[] = {"fuzz-playground", "jdwp-edited", "jdwp-grown"};
    const char *path =
        arena_format(&scene->arena, "%s/tests/classes/%s/%s.class", scene->link->build,
                     role == EDITABLE ? ANY_OF(editions) : editions[0], role_names[role]);
    AUTO_BUFFER Buffer file = read_file(path);
    char *label = memmem(file.bytes, file.length, "edition 0", strlen("edition 0"));
    if (label) {
        label[strlen("edition ")] += (char)below(3);
    }
    while (role == SPARE && below(3)) {
        damage_bytes(&file, 0);
    }
    jdwp_put_id(&scene->link->body, scene->classes[below(16) ? role : below(ROLE_COUNT)]);
    jdwp_put_bytes(&scene->link->body, file.bytes, file.length);
}

/* The witness is only ever replaced by itself. */
void redefine(Scene *scene) {
    int32_t count = below(4) ? 1 : (int32_t)below(4);
    jdwp_put_int(&scene->link->body, count);
    while (count--) {
        put_class_file(scene, (Role)below(ROLE_COUNT));
    }
    send_change(scene, JDWP_VirtualMachine_RedefineClasses);
}
