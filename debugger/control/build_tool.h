/* The command of `--exec`: how each JVM that it starts is made to connect to vdb, or to record. */
#pragma once

#include "debugger/control/program.h"

typedef enum BuildTool { TOOL_NONE, TOOL_MAVEN, TOOL_GRADLE, TOOL_OTHER } BuildTool;

typedef struct VmSetup {
    const char *agent; /* the option that makes any JVM connect to vdb; or NULL */
    WordList vitro_options;
} VmSetup;

BuildTool build_tool_of(const Program *program);
/* The folder of the project that Maven or Gradle is to build; NULL for any other program. */
const char *build_tool_project(const Program *program);
/* Whether any of its JVMs may be another than Vitro. */
bool build_tool_may_fork_other_vm(const Program *program);
/* Fills in the command and the environment. */
void build_tool_plan(const Program *program, const VmSetup *setup, ProcessPlan *plan);
/* Whether a JVM with this class path runs the tool itself, and so is not to be debugged. */
bool build_tool_is_own_jvm(const Program *program, WordList class_path);
