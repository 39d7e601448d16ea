#include "vm/debug/back_end/commands.h"

#include "vm/debug/back_end/copies.h"
#include "vm/debug/back_end/hits.h"
#include "vm/debug/back_end/off_record.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/back_end/trace.h"
#include "vm/debug/back_end/waiting.h"

static bool changes_history(unsigned code) {
    switch (code) {
    case JDWP_VirtualMachine_CreateString:
    case JDWP_VirtualMachine_RedefineClasses:
    case JDWP_ClassType_SetValues:
    case JDWP_ClassType_InvokeMethod:
    case JDWP_ClassType_NewInstance:
    case JDWP_ArrayType_NewInstance:
    case JDWP_InterfaceType_InvokeMethod:
    case JDWP_ObjectReference_SetValues:
    case JDWP_ObjectReference_InvokeMethod:
    case JDWP_ThreadReference_Stop:
    case JDWP_ThreadReference_Interrupt:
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

static JdwpError serve_public(Command *command, unsigned code) {
    if (changes_history(code) && run_mode != RUN_OFF_THE_RECORD) {
        buffer_append_text(&command->call.detail, "that would change the recorded history");
        return JDWP_ERROR_ACCESS_DENIED;
    }
    return waiting_serve(command, code);
}

JdwpError back_end_dispatch(Command *command, unsigned code) {
    switch (code) {
    case BACK_END_WHEN:
        return run_serve_when(command);
    case BACK_END_FORK:
        return copies_serve_fork(command);
    case BACK_END_PACE:
        return copies_serve_pace(command);
    case BACK_END_SET_REQUEST:
    case BACK_END_PLACE_CONDITION:
        return waiting_serve(command, code);
    case BACK_END_RUN:
        return run_serve_run(command);
    case BACK_END_HEIGHTS:
        return trace_serve_heights(command);
    case BACK_END_TRACE:
        return trace_serve(command);
    case BACK_END_HITS:
        return hits_serve(command);
    case BACK_END_INTERRUPT:
        return run_serve_interrupt(command);
    case BACK_END_OFF_THE_RECORD:
        return off_record_serve(command);
    default:
        return serve_public(command, code);
    }
}
