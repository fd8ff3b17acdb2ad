#pragma once

#include "batch/progress.h"

// The step after all shards, which puts their parts together.
namespace limn {

/// Fails unless all that the shards make is there, so that a join that comes too soon writes nothing.
void check_shards_are_done(const Plan& plan, Progress& progress);

/// Adds one picture's parts to the outcome, as if they had just been made.
void join_shot(const Plan& plan, Progress& progress, size_t shot, Outcome& outcome);

}  // namespace limn
