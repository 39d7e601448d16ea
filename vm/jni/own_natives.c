#include "vm/jni/own_natives.h"

#include "vm/jni/table.h"
#include "vm/link/loader.h"

/* Only their addresses are taken here; a native's descriptor says how it is called. */
#define ENTRY(class_name, name, entry) void JVM_##entry(void);
#define ENTRY_WITHOUT_CLASS ENTRY
#define STAND_IN ENTRY
#define ADAPTER(class_name, name, adapter) void adapt_##adapter(void);
#include "vm/jni/own_table.h"

static const OwnNative rows[] = {
#define ENTRY(class_name, name, entry) {class_name, #name, JVM_##entry},
#define ENTRY_WITHOUT_CLASS(class_name, name, entry) {class_name, #name, JVM_##entry, true},
#define ADAPTER(class_name, name, adapter) {class_name, #name, adapt_##adapter},
#define STAND_IN(class_name, name, entry) {class_name, #name, JVM_##entry, .is_stand_in = true},
#include "vm/jni/own_table.h"
};

const OwnNative *own_native_of(const Method *method) {
    for (size_t i = 0; method->holder->loader == &boot_loader && i < COUNT_OF(rows); i++) {
        if (same_text(rows[i].name, method->name->text) &&
            same_text(rows[i].class_name, method->holder->name->text)) {
            return &rows[i];
        }
    }
    return NULL;
}
