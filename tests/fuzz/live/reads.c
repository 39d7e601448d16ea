/* Commands that leave the program's data as it is. */
#include <unistd.h>

#include "tests/fuzz/live/moves.h"

/* Sound ones would change what belongs to the witness, the library or the VM. */
static bool must_be_aimed(unsigned command) {
    switch (command) {
    case JDWP_VirtualMachine_RedefineClasses:
    case JDWP_ClassType_SetValues:
    case JDWP_ClassType_InvokeMethod:
    case JDWP_ClassType_NewInstance:
    case JDWP_InterfaceType_InvokeMethod:
    case JDWP_ObjectReference_SetValues:
    case JDWP_ObjectReference_InvokeMethod:
    case JDWP_ThreadReference_Stop:
    case JDWP_ThreadReference_ForceEarlyReturn:
    case JDWP_ArrayReference_SetValues:
    case JDWP_StackFrame_SetValues:
    case JDWP_StackFrame_PopFrames:
    case JDWP_Vitro_SetFrameValue:
    case JDWP_Vitro_Jump:
        return true;
    default:
        return false;
    }
}

static unsigned pick_harmless(void) {
    unsigned command = pick_jdwp_command();
    return must_be_aimed(command) ? pick_harmless() : command;
}

void send_anything(Scene *scene) {
    unsigned command = pick_harmless();
    invent_request(&scene->link->memory, command, &scene->link->body);
    link_ask(scene->link, command);
}

static JdwpId object_for(Scene *scene, unsigned command) {
    static const char *const fields[UINT8_MAX + 1] = {[JDWP_SET_ArrayType] = "type",
                                                      [JDWP_SET_StringReference] = "motto",
                                                      [JDWP_SET_ThreadGroupReference] = "group",
                                                      [JDWP_SET_ArrayReference] = "shelf",
                                                      [JDWP_SET_ClassLoaderReference] = "loader",
                                                      [JDWP_SET_ClassObjectReference] = "type",
                                                      [JDWP_SET_ModuleReference] = "module"};
    const char *field = fields[command >> 8];
    return field ? toy_static(scene, field) : any_object(scene);
}

/* Every id is of the right kind, every number is small, and a list has one entry. */
void send_plausible(Scene *scene) {
    unsigned command = pick_harmless();
    JdwpCommandInfo info = jdwp_command_info(command);
    Role role = below(2) ? TOY : (Role)below(ROLE_COUNT);
    JdwpId thread = 0;
    AUTO_BUFFER Buffer body = {0};
    for (const char *letter = info.name ? info.request : ""; *letter; letter++) {
        if (*letter == 'o' || (command == JDWP_ArrayType_NewInstance && *letter == 'c')) {
            jdwp_put_id(&body, object_for(scene, command));
        } else if (*letter == 't') {
            jdwp_put_id(&body, thread = any_thread(scene));
        } else if (*letter == 'F') {
            jdwp_put_id(&body, scene_frame(scene, thread, (int32_t)below(3)).id);
        } else if (*letter == 'c') {
            jdwp_put_id(&body, scene->classes[role]);
        } else if (*letter == 'f' || *letter == 'm') {
            jdwp_put_id(
                &body,
                any_member(*letter == 'f' ? &scene->fields[role] : &scene->methods[role])->id);
        } else if (*letter == 'i' || *letter == '[') {
            jdwp_put_int(&body, *letter == '[' ? 1 : (int32_t)below(3));
        } else if (*letter == 'b') {
            jdwp_put_byte(&body, (uint8_t) "ILJ\1\7"[below(5)]);
        } else if (*letter != ']') {
            invent_field(&scene->link->memory, *letter, &body);
        }
    }
    buffer_append(&scene->link->body, buffer_text(&body), body.length);
    link_ask(scene->link, command);
}

void write_file(Scene *scene) {
    const char *path =
        arena_format(&scene->arena, "%s/tests/fuzz-live-%d", scene->link->build, getpid());
    JdwpId thread = any_thread(scene);
    jdwp_put_string(&scene->link->body, path);
    jdwp_put_id(&scene->link->body, thread);
    jdwp_put_byte(&scene->link->body, below(4) == 0);
    link_ask(scene->link, below(2) ? JDWP_Vitro_Dump : JDWP_VitroHeap_Export);
    unlink(path);
}
