/* fuzz-classes SEED COUNT FOLDER: damages the class files in a folder, then parses and verifies
   each. Whatever passes must be safe to analyse, and its frame maps must agree with its code.
   The linker sends the verifier's three calls on the rest of the VM here. */
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/classfile/flow.h"
#include "vm/classfile/parser.h"
#include "vm/jdk/backtrace.h"
#include "vm/link/verify.h"
#include "vm/threads/thread.h"

static Arena world; /* what one trial has loaded */
static Class object_class;

void *__wrap_metaspace_allocate_for(ConstantPool *version, size_t size);
void __wrap_throw_new(Thread *thread, const char *class_name, const char *format, ...);
Class *__wrap_loader_load(Thread *thread, Loader *loader, Symbol *name);

void *__wrap_metaspace_allocate_for(ConstantPool *version, size_t size) {
    return arena_allocate(&version->holder->arena, size);
}

void __wrap_throw_new(Thread *thread, UNUSED const char *class_name, UNUSED const char *format,
                      ...) {
    thread->exception = (Object *)&object_class;
}

/* Interfaces accept any class, so most code gets far; a rare name is missing. */
Class *__wrap_loader_load(Thread *thread, UNUSED Loader *loader, Symbol *name) {
    if (name->hash % 64 == 0 && strncmp(name->text, "java/", strlen("java/")) != 0) {
        __wrap_throw_new(thread, "java/lang/NoClassDefFoundError", "");
        return NULL;
    }
    Class *class = ARENA_NEW(&world, Class);
    *class = (Class){.name = symbol_of(name->text),
                     .access = ACC_INTERFACE,
                     .super = &object_class,
                     .display = {&object_class},
                     .display_index = DISPLAY_SIZE - 1};
    return class;
}

static Bytes read_file(Arena *arena, const char *path) {
    uint8_t *data = arena_allocate(arena, 64 * KIB);
    FILE *file = fopen(path, "rb");
    INVARIANT(file);
    Bytes bytes = {data, (uint32_t)fread(data, 1, 64 * KIB, file)};
    fclose(file);
    return bytes;
}

static size_t below(size_t limit) {
    return (size_t)random() % limit;
}

static void damage_bytes(uint8_t *data, size_t length) {
    uint8_t *at = data + below(length);
    switch (below(4)) {
    case 0:
        *at += below(5) - 2;
        break;
    case 1:
        *at = below(3) ? below(OPCODE_COUNT) : below(256);
        break;
    case 2:
        *at = data[below(length)];
        break;
    default: {
        size_t from = below(length);
        size_t count = below(6);
        memmove(at, data + from, SMALLER(count, length - LARGER(from, (size_t)(at - data))));
    }
    }
}

/* Most damage goes into code, and some of it makes subroutines. */
static void damage(uint8_t *data, const Class *sound) {
    const Body *body =
        sound->method_count ? sound->methods[below(sound->method_count)]->body : NULL;
    if (!body || below(3) == 0) {
        damage_bytes(data, sound->pool->file.length);
        return;
    }
    uint8_t *code = data + (body->code - sound->pool->file.data);
    uint8_t *jump = memchr(code, OP_GOTO, body->code_length);
    if (jump && below(16) == 0) {
        *jump = OP_JSR;
    } else {
        damage_bytes(code, body->code_length);
    }
}

static void check_map(const Body *body, const FrameMap *map, const Bytecode *instruction) {
    INVARIANT(map->depth <= body->max_stack);
    const char *effect = opcode_info[instruction->opcode].effect;
    if (instruction->opcode == OP_ALOAD) {
        INVARIANT(kind_is_object(map->kinds[instruction->index]));
    } else if (instruction->opcode >= OP_ILOAD && instruction->opcode < OP_ALOAD) {
        INVARIANT(map->kinds[instruction->index] == kind_of_letter(effect[1]));
    } else if (effect[0] == 'A' && effect[1] == '>' && instruction->opcode != OP_ASTORE) {
        INVARIANT(kind_is_object(map->kinds[body->max_slots + map->depth - 1]));
    }
}

static void analyse(Body *body) {
    size_t count;
    body_lines(body, &world, &count);
    body_variables(body, &world, &count);
    Bytecode instruction;
    for (unsigned bci = 0; bci < body->code_length; bci += instruction.length) {
        INVARIANT(bytecode_decode(body->code, body->code_length, bci, &instruction));
        const FrameMap *map = frame_map_at(body, bci, NULL, NULL);
        if (map) {
            check_map(body, map, &instruction);
        }
        if (below(16) == 0) {
            free(null_pointer_message(body, bci));
        }
    }
}

static bool parse(Class *class, Bytes file) {
    ParseFailure failure = {0};
    bool parsed = class_parse(class, file, &(ParseOptions){.privileged = true}, &failure);
    free(failure.message);
    return parsed;
}

static bool verify(Class *class) {
    Thread thread = {0};
    class->super = &object_class;
    if (class->super_index) {
        class->super =
            __wrap_loader_load(&thread, NULL, pool_name(class->pool, class->super_index));
    }
    class->interface_count = 0;
    class->display[0] = &object_class;
    class->display[class->display_index = 1] = class;
    if (!class->super) {
        return false;
    }
    bool verified = verify_class(&thread, class);
    INVARIANT(verified == !thread.exception);
    return verified;
}

typedef enum Fate { MALFORMED, UNVERIFIABLE, ACCEPTED, FATE_COUNT } Fate;

static Fate try_damaged(const Class *sound) {
    /* Of its exact size, so that a sanitizer sees a read past the end. */
    Bytes file = sound->pool->file;
    AUTO_FREE uint8_t *data = memcpy(allocate_zeroed(file.length), file.data, file.length);
    for (size_t count = 1 + below(3); count; count--) {
        damage(data, sound);
    }
    if (below(3) == 0) {
        data[7] = VERSION_JAVA_1 + below(VERSION_JAVA_8 - VERSION_JAVA_1);
    }
    Class class = {0};
    Fate fate = !parse(&class, (Bytes){data, file.length}) ? MALFORMED
                : verify(&class)                           ? ACCEPTED
                                                           : UNVERIFIABLE;
    for (unsigned i = 0; fate == ACCEPTED && i < class.method_count; i++) {
        if (class.methods[i]->body) {
            analyse(class.methods[i]->body);
        }
    }
    arena_release(&class.arena);
    arena_release(&world);
    return fate;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fatal("usage: fuzz-classes SEED COUNT FOLDER");
    }
    srandom(strtoul(argv[1], NULL, 10));
    object_class = (Class){.name = symbol_of("java/lang/Object"), .display = {&object_class}};
    AUTO_RELEASE Arena arena = {0};
    glob_t paths;
    INVARIANT(glob(arena_format(&arena, "%s/*.class", argv[3]), 0, NULL, &paths) == 0);
    size_t sample_count = paths.gl_pathc;
    Class *samples = ARENA_ARRAY(&arena, Class, sample_count);
    for (size_t i = 0; i < sample_count; i++) {
        INVARIANT(parse(&samples[i], read_file(&arena, paths.gl_pathv[i])));
        arena_adopt(&arena, &samples[i].arena);
    }
    globfree(&paths);

    unsigned long fates[FATE_COUNT] = {0};
    for (unsigned long count = strtoul(argv[2], NULL, 10); count; count--) {
        fates[try_damaged(&samples[below(sample_count)])]++;
    }
    printf("%lu malformed, %lu unverifiable, %lu accepted\n", fates[MALFORMED], fates[UNVERIFIABLE],
           fates[ACCEPTED]);
    return !(fates[MALFORMED] && fates[UNVERIFIABLE] && fates[ACCEPTED]);
}
