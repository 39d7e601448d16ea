/* Commands that have the VM write a file. */
#include <unistd.h>

#include "debugger/commands/actions.h"

/* The VM writes the file, and its working directory may be another. */
static const char *take_absolute_path(const char *cursor) {
    const char *path = take_path(&cursor);
    const char *here = scratch_own(getcwd(NULL, 0), free);
    return *path == '/' || !here ? path : scratch_format("%s/%s", here, path);
}

void do_heap_export(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    const char *path = take_absolute_path(arguments);
    jdwp_put_string(request_begin(debuggee, JDWP_VitroHeap_Export), path);
    JdwpReader reply = request_send(debuggee);
    put_string(result, "file", path);
    put_integer(result, "objects", jdwp_read_long(&reply));
    put_integer(result, "bytes", jdwp_read_long(&reply));
}

void do_dump(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = session_live_debuggee(&shell->session);
    debuggee_require_vitro(debuggee, "A dump");
    bool whole_heap = take_keyword(&arguments, "/full");
    const char *path = take_absolute_path(arguments);
    Buffer *body = request_begin(debuggee, JDWP_Vitro_Dump);
    jdwp_put_string(body, path);
    jdwp_put_id(body, shell->session.thread);
    jdwp_put_byte(body, whole_heap);
    JdwpReader reply = request_send(debuggee);
    put_string(result, "file", read_text(&reply));
}
