/* Shows results, failures and events: as text for people, or as JSON Lines. */
#pragma once

#include <stdio.h>

#include "debugger/views/text.h"

typedef struct Log {
    FILE *stream; /* NULL while logging is off */
    char *path;   /* NULL for the default */
    bool overwrites;
    bool redirects; /* results go only to the log */
} Log;

typedef struct View {
    bool json;
    bool colour;
    bool can_page;
    bool pages;
    bool echoes;         /* each command before its result, as a terminal would */
    bool shows_progress; /* on the last line, until something else is shown */
    RendererFinder *renderer_of;
    Buffer *capture; /* takes results in place of standard output; or NULL */
    bool captures_failures;
    Log log;
} View;

/* Suits the view to the present standard output. */
void view_choose_form(View *view, bool json, bool interactive);
void view_free(View *view);
void view_command(View *view, const char *prompt, const char *command);
void view_result(View *view, const char *command, Renderer *render, cJSON *result);
/* The same, but text goes to standard error, and leaves standard output to the program. */
void view_summary(View *view, const char *command, Renderer *render, cJSON *result);
/* Shows a line on the terminal until something else is shown; NULL takes it away. */
void view_status(View *view, const char *status);
/* `command` is NULL for a failure of vdb as a whole; `origin` may name a script's line. */
void view_failure(View *view, const char *command, const char *origin, const Failure *failure);
/* An EventSink, whose context is the view. */
void view_event(void *context, const cJSON *event);
