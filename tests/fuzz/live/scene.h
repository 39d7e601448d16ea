/* What the fuzzer knows of the playground during one connection, and choices among it. A choice is
   mostly sound, and otherwise stale, of another kind or made up. Only a toy's is always a toy's. */
#pragma once

#include "tests/fuzz/live/link.h"

typedef struct Member {
    JdwpId class_id;
    JdwpId id;
    const char *name;
    const char *descriptor;
    bool is_static;
} Member;

typedef VECTOR(Member) Members;

typedef struct MadeRequest {
    JdwpEventKind kind;
    int32_t id;
} MadeRequest;

typedef enum Role { TOY, WITNESS, EDITABLE, SPARE, ROLE_COUNT } Role;

extern const char *const role_names[ROLE_COUNT];

typedef struct Scene {
    Link *link;
    Arena arena;
    JdwpId classes[ROLE_COUNT];
    Members fields[ROLE_COUNT];
    Members methods[ROLE_COUNT];
    VECTOR(MadeRequest) requests;
} Scene;

typedef struct ChosenFrame {
    JdwpId thread;
    JdwpId id;
    int32_t depth;
    JdwpLocation location;
} ChosenFrame;

void scene_open(Scene *scene, Link *link);

/* These may send commands, so they come before a command's body is begun. */

const Member *any_member(const Members *members);
/* Something seen in a reply, for a layout's letter. */
JdwpId any_seen(const Scene *scene, char letter);
JdwpId any_thread(Scene *scene);
/* 0 if it finds none. */
JdwpId any_toy_thread(Scene *scene);
/* What the toys' static field of that name holds now. */
JdwpId toy_static(Scene *scene, const char *name);
JdwpId any_object(Scene *scene);
/* Mostly of the type that the descriptor starts with. */
JdwpValue any_value(Scene *scene, const char *descriptor);
JdwpLocation any_location(Scene *scene, Role role);
/* The id is 0 if the thread is running or has no such frame. */
ChosenFrame scene_frame(Scene *scene, JdwpId thread, int32_t depth);
