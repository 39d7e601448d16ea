/* fuzz-live SEED COUNT BUILD: makes COUNT moves as a careless debugger of BUILD's vitro, which runs
   Playground.java. Each reply and event must fit its layout, the VM must neither die nor hang, and
   the program's result must stay right. The seed fixes the choices, but not how threads meet. */
#include "tests/fuzz/live/moves.h"

enum { MOVES_PER_CONNECTION = 250, MOVES_PER_LAUNCH = 3000 };

static const char *const modes[] = {"", "-Xcomp", "-XX:CollectEvery=3000",
                                    "-Xcomp -XX:+DeoptimizeALot", "-Xcomp -XX:CollectEvery=3000"};

/* Suspensions pile up and requests fire again at once, so it takes more than a Resume to get on. */
static void resume(Scene *scene) {
    Link *link = scene->link;
    if (below(2)) {
        jdwp_put_byte(&link->body, link->stop.kind);
        jdwp_put_int(&link->body, link->stop.request);
        link_post(link, JDWP_EventRequest_Clear);
        link_post(link, JDWP_VirtualMachine_ReleaseEvents);
    }
    if (below(4) == 0) {
        jdwp_put_id(&link->body, any_thread(scene));
        link_ask(link, JDWP_ThreadReference_Resume);
    } else {
        for (size_t left = 1 + below(3); left; left--) {
            link_ask(link, JDWP_VirtualMachine_Resume);
        }
    }
    link_pause(link);
}

static void suspend(Scene *scene) {
    jdwp_put_id(&scene->link->body, any_thread(scene));
    link_ask(scene->link, JDWP_ThreadReference_Suspend);
}

static const struct {
    void (*make)(Scene *scene);
    size_t share; /* in thousandths */
} moves[] = {{send_anything, 220},
             {send_plausible, 200},
             {resume, 190},
             {suspend, 10},
             {set_request, 130},
             {clear_request, 50},
             {place_condition, 10},
             {write_field, 20},
             {write_elements, 10},
             {write_slot, 20},
             {write_slot_or_operand, 20},
             {pop_frames, 25},
             {jump, 10},
             {force_return, 20},
             {stop_thread, 8},
             {invoke, 45},
             {redefine, 11},
             {write_file, 1}};

static void make_move(Scene *scene) {
    size_t chosen = 0;
    for (size_t point = below(1000); point >= moves[chosen].share; chosen++) {
        point -= moves[chosen].share;
    }
    moves[chosen].make(scene);
}

static void debug_once(Link *link) {
    link_connect(link);
    if (below(8)) {
        link_ask(link, JDWP_Vitro_Hello);
    }
    Scene scene;
    scene_open(&scene, link);
    for (int i = 0; i < MOVES_PER_CONNECTION; i++) {
        make_move(&scene);
    }
    arena_release(&scene.arena);
    link_disconnect(link);
}

/* Returns whether enough got past the checks for the run to mean something. */
static bool summarize(const Link *link) {
    size_t commands = 0;
    printf("never accepted:");
    for (size_t i = 0; i < COUNT_OF(command_numbers); i++) {
        commands += link->succeeded[command_numbers[i]] > 0;
        if (!link->succeeded[command_numbers[i]]) {
            printf(" %s", jdwp_command_info(command_numbers[i]).name);
        }
    }
    size_t kinds = 0;
    printf("\nnever reported:");
    for (size_t i = 0; i < COUNT_OF(event_kinds); i++) {
        kinds += link->events[event_kinds[i]] > 0;
        if (!link->events[event_kinds[i]]) {
            printf(" %s", jdwp_event_info(event_kinds[i]).name);
        }
    }
    printf("\n%u commands were sent\n", link->serial);
    return commands > COUNT_OF(command_numbers) * 3 / 4 && kinds > COUNT_OF(event_kinds) / 3;
}

int main(int count, char **arguments) {
    INVARIANT(count == 4);
    static Link link;
    link.build = arguments[3];
    long seed = atol(arguments[1]);
    for (long left = atol(arguments[2]); left > 0; left -= MOVES_PER_LAUNCH, seed++) {
        const char *mode = modes[(size_t)seed % COUNT_OF(modes)];
        printf("seed %ld %s\n", seed, mode);
        fflush(stdout);
        srand48(seed);
        link_launch(&link, mode);
        for (int i = 0; i < MOVES_PER_LAUNCH / MOVES_PER_CONNECTION; i++) {
            debug_once(&link);
        }
        link_finish(&link);
    }
    return !summarize(&link);
}
