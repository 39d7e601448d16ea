/* The text of `vdb --sessions`. */
#include "debugger/views/show.h"

void show_sessions(Text *out, const cJSON *result) {
    if (!has_items(result, "sessions")) {
        say(out, "No sessions.\n");
        return;
    }
    Grid grid = {.alignment = "lrl"};
    grid_row(&grid, "Name", "Process", "Started as");
    JSON_EACH (session, item_at(result, "sessions")) {
        Buffer *line = scratch_buffer();
        JSON_EACH (word, item_at(session, "arguments")) {
            buffer_format(line, " %s", text_of_item(word));
        }
        grid_row(&grid, text_of(session, "name"), text_of(session, "pid"),
                 scratch_format("vdb%s", buffer_text(line)));
    }
    grid_say(out, &grid, "");
}
