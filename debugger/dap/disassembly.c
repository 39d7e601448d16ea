#include "debugger/dap/disassembly.h"

#include <inttypes.h>

#include "debugger/commands/describe.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/sources.h"
#include "debugger/mirror/flow.h"

enum {
    /* The offset is signed, so that an address before a method is still that method's. */
    OFFSET_BITS = 24,
    MOST_INSTRUCTIONS = 1 << 17, /* twice what a method can have */
};

#define METHOD_SPAN (INT64_C(1) << OFFSET_BITS)

struct AddressedMethod {
    Spec spec;
    MethodMirror *mirror; /* as it was last seen at this stop, or NULL */
};

static size_t method_number(Adapter *adapter, MethodMirror *method) {
    for (size_t i = adapter->methods.count; i > 0; i--) {
        if (adapter->methods.items[i - 1]->mirror == method) {
            return i;
        }
    }
    Spec spec = spec_of_method(method);
    for (size_t i = adapter->methods.count; i > 0; i--) {
        AddressedMethod *known = adapter->methods.items[i - 1];
        if (!known->mirror && same_text(known->spec.method, spec.method) &&
            same_text(known->spec.class, spec.class) &&
            same_text(known->spec.parameters, spec.parameters)) {
            known->mirror = method;
            return i;
        }
    }
    AddressedMethod *added = ARENA_NEW(&adapter->arena, AddressedMethod);
    *added = (AddressedMethod){spec_copy(&adapter->arena, &spec), method};
    VECTOR_PUSH_IN(&adapter->arena, &adapter->methods, added);
    return adapter->methods.count;
}

static const char *address_text(size_t method, int64_t offset) {
    return scratch_format("0x%08" PRIx64, (int64_t)method * METHOD_SPAN + offset);
}

const char *address_of(Adapter *adapter, CodeLocation location) {
    return address_text(method_number(adapter, location.method), location.bci);
}

void addresses_forget_mirrors(Adapter *adapter) {
    VECTOR_EACH (method, &adapter->methods) {
        (*method)->mirror = NULL;
    }
}

typedef struct Address {
    size_t method; /* from 1 */
    int64_t offset;
} Address;

static Address address_parse(const Adapter *adapter, const char *text, int32_t offset) {
    char *end;
    int64_t value = (int64_t)SMALLER(strtoull(text, &end, 0), (uint64_t)INT64_MAX / 2) + offset;
    int64_t method = (value + METHOD_SPAN / 2) / METHOD_SPAN;
    if (*end || method < 1 || (size_t)method > adapter->methods.count) {
        fail("\"%s\" is not the address of any bytecode in this session.", text);
    }
    return (Address){(size_t)method, value - method * METHOD_SPAN};
}

const char *address_place(Adapter *adapter, const char *address, int32_t offset) {
    Address parsed = address_parse(adapter, address, offset);
    if (parsed.offset < 0) {
        fail("That address lies before the method's first instruction.");
    }
    Spec spec = adapter->methods.items[parsed.method - 1]->spec;
    spec.offset = (int32_t)parsed.offset;
    return spec_text(&spec);
}

static MethodMirror *method_at(Adapter *adapter, Address address) {
    Session *session = &adapter->shell.session;
    const AddressedMethod *known = adapter->methods.items[address.method - 1];
    if (known->mirror) {
        return known->mirror;
    }
    ClassList classes = spec_known_classes(session, &known->spec);
    MethodList found =
        classes.count ? spec_methods(&known->spec, classes.items[0]) : (MethodList){0};
    if (found.count == 0) {
        fail("%s is gone.", spec_text(&known->spec));
    }
    return found.items[0];
}

static OffsetList instruction_offsets(MethodMirror *method) {
    OffsetList offsets = {0};
    for (uint32_t bci = 0; bci < method_code(method).length;
         bci += instruction_at(method, bci).length) {
        SCRATCH_PUSH(&offsets, bci);
    }
    return offsets;
}

/* The offset is in the text, because branches name their targets in decimal. */
static void describe_bytecode(cJSON *into, Adapter *adapter, CodeLocation location) {
    cJSON *instruction = result_new();
    describe_instruction(instruction, location);
    put_string(into, "instruction",
               scratch_format("%3d: %s", (int)location.bci, instruction_text(instruction)));
    if (location.bci == 0) {
        put_string(into, "symbol", escaped(method_title(location.method), ""));
    }
    cJSON *place = result_new();
    if (put_source(place, adapter, location)) {
        cJSON_AddItemToObjectCS(into, "location", cJSON_DetachItemFromObject(place, "source"));
        put_line(into, adapter, location_line(location));
    }
}

/* The editor must get as many instructions as it asks for, so those beyond the method are blank. VS
 * Code hides those whose address is -1. */
void serve_disassemble(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    Address address = address_parse(adapter, required_text(arguments, "memoryReference"),
                                    optional_integer(arguments, "offset", 0));
    int32_t count = required_integer(arguments, "instructionCount");
    int32_t shift = optional_integer(arguments, "instructionOffset", 0);
    if (count > MOST_INSTRUCTIONS || shift > MOST_INSTRUCTIONS || shift < -MOST_INSTRUCTIONS) {
        fail("At most %d instructions can be listed or passed over.", MOST_INSTRUCTIONS);
    }
    MethodMirror *method = method_at(adapter, address);
    OffsetList offsets = instruction_offsets(method);
    int64_t length = method_code(method).length;
    int64_t total = (int64_t)offsets.count;
    int64_t first =
        address.offset < length ? SMALLER(address.offset, 0) : total + address.offset - length;
    while (first >= 0 && first + 1 < total && offsets.items[first + 1] <= address.offset) {
        first++;
    }
    cJSON *list = put_list(body, "instructions");
    for (int64_t index = first + shift; index < first + shift + count; index++) {
        cJSON *entry = append_object(list);
        if (index >= 0 && index < total) {
            put_string(entry, "address", address_text(address.method, offsets.items[index]));
            describe_bytecode(entry, adapter, (CodeLocation){method, offsets.items[index]});
        } else {
            put_string(entry, "address", "-1");
            put_string(entry, "instruction", "");
            put_string(entry, "presentationHint", "invalid");
        }
    }
}
