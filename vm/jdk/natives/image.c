/* The library's own reader of the module image, which shares the VM's mapping. */
#include "vm/library/image.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/outside/events.h"
#include "vm/outside/raw_memory.h"
#include "vm/runtime/strings.h"

static Bytes mapping_of(const Object *string) {
    AUTO_FREE char *path = is_in_replay() ? NULL : string_text(string);
    return path ? image_mapping_of(path) : (Bytes){0};
}

/* It reaches the file through java.home, whose lib may be a link. */
BUILTIN(share_mapping) {
    Bytes mapping = mapping_of(slots[0].object);
    int64_t address = RECORDED(EVENT_VALUE, (intptr_t)mapping.data);
    int32_t length = (int32_t)RECORDED(EVENT_VALUE, mapping.length);
    return address ? (Value){.object = direct_buffer_new(thread, raw_pointer(address), length)}
                   : NO_VALUE;
}
