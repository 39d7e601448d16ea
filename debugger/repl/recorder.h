/* `vdb --record`: records one run, or repeats a program until it fails and keeps that run. */
#pragma once

#include "debugger/repl/options.h"

/* Returns vdb's exit status: the kept run's, and at least 1 if that has failed. */
int recorder_run(const Options *options);
