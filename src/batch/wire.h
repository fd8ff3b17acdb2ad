#pragma once

#include "batch/job.h"

namespace limn {

/// What the supervisor asks of a worker.
struct Task {
  static constexpr size_t plan = SIZE_MAX;

  std::optional<Job> job;  // empty for the job of the task before
  size_t shot = plan;
};

// Messages on a stream socket. Sending fails, and receiving gives nothing, once the other end has gone.
bool send_task(int socket, const Task& task);
std::optional<Task> receive_task(int socket);
bool send_outcome(int socket, const Outcome& outcome);
std::optional<Outcome> receive_outcome(int socket);

/// A piece as a shard leaves it for --join, marked with its own recipe.
Bytes pack_piece(const Piece& piece, uint64_t recipe);
/// Empty unless the file is such a piece, whole, and of this recipe.
std::optional<Piece> unpack_piece(ByteView file, uint64_t recipe);

}  // namespace limn
