/* The library's own reader of the module image, which shares the VM's mapping. */
#include "vm/library/image.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/strings.h"

/* It reaches the file through java.home, whose lib may be a link. */
BUILTIN(share_mapping) {
    AUTO_FREE char *path = string_text(slots[0].object);
    Bytes mapping = path ? image_mapping_of(path) : (Bytes){0};
    return mapping.data
               ? (Value){.object = direct_buffer_new(thread, mapping.data, (int32_t)mapping.length)}
               : NO_VALUE;
}
