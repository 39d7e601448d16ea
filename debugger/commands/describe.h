/* The shapes that many results share. Each function adds keys to `into`, or items to `list`. */
#pragma once

#include "debugger/commands/shell.h"

/* For values that a result only mentions. */
#define BRIEF ((ValueStyle){.brief = true, .skips_long_strings = true})

typedef enum VariableSet { ARGUMENTS, LOCALS } VariableSet;

/* For the values that a command is about: in full, or as cells of a table. */
ValueStyle full_style(const Shell *shell);
ValueStyle cell_style(const Shell *shell);

/* A FRAME without its index. */
void describe_location(cJSON *into, CodeLocation location);
void describe_frame(cJSON *into, const StackFrame *frame);
void describe_frame_with_arguments(cJSON *into, const StackFrame *frame);
void describe_thread(cJSON *into, Session *session, ObjectHandle thread);
void describe_object(cJSON *into, Debuggee *debuggee, ObjectHandle object);
/* "public static int a.B.run(int)" */
const char *method_declaration(const MethodMirror *method, bool qualified);

void list_variables(cJSON *list, const StackFrame *frame, VariableSet set, ValueStyle style);
void list_slots(cJSON *list, const StackFrame *frame, CellList slots, ValueStyle style);
void list_operands(cJSON *list, Debuggee *debuggee, CellList operands, ValueStyle style);

/* Adds the key "source" if the line's text can be found. */
void put_source_line(cJSON *into, Session *session, CodeLocation location);
/* The lines from `first` to `last`, as far as the file has them. */
void list_source_lines(cJSON *list, const SourceFile *file, int32_t first, int32_t last,
                       int32_t current);
/* Returns the instruction's length. */
uint32_t describe_instruction(cJSON *into, CodeLocation location);
