/* Renders the list of threads, and the hand-overs between them. */
#include <ctype.h>

#include "debugger/views/show.h"

/* More would push the other columns off the screen. */
enum { MOST_RANGES = 3 };

/* "4-7,9" */
static const char *ranges_text(const cJSON *numbers, bool has_more) {
    Buffer *text = scratch_buffer();
    const cJSON *next = numbers->child;
    for (int ranges = 0; next && ranges < MOST_RANGES; ranges++) {
        long long first = (long long)next->valuedouble;
        long long last = first;
        for (next = next->next; next && (long long)next->valuedouble == last + 1;
             next = next->next) {
            last++;
        }
        buffer_format(text, "%s%lld", ranges ? "," : "", first);
        if (last > first) {
            buffer_format(text, "-%lld", last);
        }
    }
    buffer_append_text(text, next || has_more ? ",..." : "");
    return buffer_text(text);
}

static const char *group_place_text(const Text *out, const cJSON *group) {
    const cJSON *frame = item_at(group, has(group, "program_frame") ? "program_frame" : "frame");
    return frame ? scratch_format("%s%s%s", place_text(out, frame),
                                  has(group, "calls") ? ", in " : "", text_of(group, "calls"))
                 : "";
}

void show_threads(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "lrlll"};
    grid_row(&grid, " ", "Id", "Name", "State", "Frame");
    JSON_EACH (group, item_at(result, "groups")) {
        const cJSON *numbers = item_at(group, "numbers");
        long long unlisted = number_of(group, "unlisted");
        long long others = cJSON_GetArraySize(numbers) - 1 + unlisted;
        const char *state = flag_of(group, "held") ? "stopped" : text_of(group, "state");
        const char *name = text_of(group, "name");
        grid_row(&grid, flag_of(group, "selected") ? paint(out, STYLE_MARK, "*") : "",
                 ranges_text(numbers, unlisted),
                 others ? scratch_format("%s and %s more", name, grouped(others)) : name,
                 flag_of(group, "virtual") ? scratch_format("%s, virtual", state) : state,
                 group_place_text(out, group));
    }
    grid_say(out, &grid, "");
}

static void say_faintly(Text *out, const char *text) {
    say(out, "    %s\n", paint(out, STYLE_FAINT, text));
}

/* They have no numbers, since they have ended and cannot be selected. */
static void say_past_frames(Text *out, const cJSON *handover) {
    const cJSON *fold =
        has(handover, "framework_folds") ? item_at(handover, "framework_folds")->child : NULL;
    JSON_EACH (frame, item_at(handover, "frames")) {
        if (!fold || number_of(frame, "index") < number_of(fold, "first")) {
            say(out, "    %s\n", place_text(out, frame));
        } else if (number_of(frame, "index") == number_of(fold, "last")) {
            say_faintly(out, scratch_format("... %s ...", framework_fold_text(fold)));
            fold = fold->next;
        }
    }
    if (flag_of(handover, "cut")) {
        say_faintly(out, "... (the rest was not kept)");
    }
}

void say_handovers(Text *out, const cJSON *handovers) {
    const cJSON *end = handovers ? handovers->child : NULL;
    JSON_EACH (handover, handovers) {
        end = flag_of(handover, "folded") ? end : handover->next;
    }
    for (const cJSON *handover = handovers ? handovers->child : NULL; handover != end;
         handover = handover->next) {
        const char *kind = text_of(handover, "kind");
        say(out, "%c%s from%s:\n", toupper((unsigned char)*kind), kind + 1,
            flag_of(handover, "shared") ? " several places, and last from" : "");
        if (flag_of(handover, "folded")) {
            say_faintly(out, "... code that is not the program's own ...");
        } else {
            say_past_frames(out, handover);
        }
    }
}
