/* The requests that the adapter serves. Dispatch and the capabilities come from this one table. */
#pragma once

#include "debugger/dap/adapter.h"

enum RequestFlags {
    WHILE_RUNNING = 1,  /* it is served while the program runs, too */
    HOLDS_PROGRAM = 2,  /* and then needs the VM suspended for a moment */
    ENDS_SESSION = 4,   /* a running program is stopped for it */
    IS_SLOW = 8,        /* it may take any time, and can be cancelled */
    IS_URGENT = 16,     /* it cancels a slow one */
    SHOWS_FAILURE = 32, /* the editor has no place of its own for the error */
};

#define SETS_BREAKPOINTS (WHILE_RUNNING | HOLDS_PROGRAM)

/* X(command, handler, flags, the capability that announces it or NULL) */
#define REQUESTS(X)                                                                              \
    X("initialize", serve_initialize, 0, NULL)                                                   \
    X("launch", serve_launch, SHOWS_FAILURE, NULL)                                               \
    X("attach", serve_attach, SHOWS_FAILURE, NULL)                                               \
    X("configurationDone", serve_configuration_done, 0, "supportsConfigurationDoneRequest")      \
    X("terminate", serve_terminate, ENDS_SESSION | IS_URGENT, "supportsTerminateRequest")        \
    X("disconnect", serve_disconnect, ENDS_SESSION | IS_URGENT, "supportTerminateDebuggee")      \
    X("cancel", serve_cancel, WHILE_RUNNING, "supportsCancelRequest")                            \
    X("setBreakpoints", serve_line_breakpoints, SETS_BREAKPOINTS, NULL)                          \
    X("setFunctionBreakpoints", serve_function_breakpoints, SETS_BREAKPOINTS,                    \
      "supportsFunctionBreakpoints")                                                             \
    X("setInstructionBreakpoints", serve_instruction_breakpoints, SETS_BREAKPOINTS,              \
      "supportsInstructionBreakpoints")                                                          \
    X("setDataBreakpoints", serve_data_breakpoints, SETS_BREAKPOINTS, "supportsDataBreakpoints") \
    X("setExceptionBreakpoints", serve_exception_breakpoints, SETS_BREAKPOINTS,                  \
      "supportsExceptionFilterOptions")                                                          \
    X("dataBreakpointInfo", serve_data_breakpoint_info, 0, NULL)                                 \
    X("breakpointLocations", serve_breakpoint_locations, SETS_BREAKPOINTS,                       \
      "supportsBreakpointLocationsRequest")                                                      \
    X("continue", serve_continue, SHOWS_FAILURE, NULL)                                           \
    X("next", serve_next, SHOWS_FAILURE, "supportsSteppingGranularity")                          \
    X("stepIn", serve_step_in, SHOWS_FAILURE, NULL)                                              \
    X("stepOut", serve_step_out, SHOWS_FAILURE, NULL)                                            \
    X("stepBack", serve_step_back, SHOWS_FAILURE, "supportsStepBack")                            \
    X("reverseContinue", serve_reverse_continue, SHOWS_FAILURE, NULL)                            \
    X("stepInTargets", serve_step_in_targets, 0, "supportsStepInTargetsRequest")                 \
    X("restartFrame", serve_restart_frame, SHOWS_FAILURE, "supportsRestartFrame")                \
    X("pause", serve_pause, WHILE_RUNNING | IS_URGENT | SHOWS_FAILURE, NULL)                     \
    X("threads", serve_threads, WHILE_RUNNING | HOLDS_PROGRAM, NULL)                             \
    X("stackTrace", serve_stack_trace, 0, "supportsDelayedStackTraceLoading")                    \
    X("exceptionInfo", serve_exception_info, 0, "supportsExceptionInfoRequest")                  \
    X("source", serve_source, WHILE_RUNNING, NULL)                                               \
    X("disassemble", serve_disassemble, WHILE_RUNNING | HOLDS_PROGRAM,                           \
      "supportsDisassembleRequest")                                                              \
    X("scopes", serve_scopes, 0, NULL)                                                           \
    X("variables", serve_variables, IS_SLOW, NULL)                                               \
    X("setVariable", serve_set_variable, IS_SLOW, "supportsSetVariable")                         \
    X("setExpression", serve_set_expression, IS_SLOW, "supportsSetExpression")                   \
    X("evaluate", serve_evaluate, IS_SLOW, "supportsEvaluateForHovers")                          \
    X("completions", serve_completions, 0, "supportsCompletionsRequest")

#define X(command, handler, flags, capability) RequestHandler handler;
REQUESTS(X)
#undef X
