/* The fuzzer's moves. Each sends one kind of command, after whatever it must ask first. */
#pragma once

#include "tests/fuzz/live/scene.h"

/* reads.c */
void send_anything(Scene *scene);
void send_plausible(Scene *scene);
void write_file(Scene *scene);

/* requests.c: these watch anything, and their conditions change only toys. */
void set_request(Scene *scene);
void clear_request(Scene *scene);
void place_condition(Scene *scene);

/* changes.c: these change only toys, and threads that play with them. */
void write_field(Scene *scene);
void write_elements(Scene *scene);
void write_slot(Scene *scene);
void write_slot_or_operand(Scene *scene);
void pop_frames(Scene *scene);
void jump(Scene *scene);
void force_return(Scene *scene);
void stop_thread(Scene *scene);
void invoke(Scene *scene);
void redefine(Scene *scene);
