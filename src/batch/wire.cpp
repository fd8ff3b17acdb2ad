#include "batch/wire.h"

#include <sys/socket.h>

#include "batch/packing.h"

namespace limn {
namespace {

bool send_block(int socket, ByteView bytes) {
  const size_t size = bytes.size();
  return write_all(socket, {reinterpret_cast<const uint8_t*>(&size), sizeof size}) && write_all(socket, bytes);
}

bool receive_block(int socket, Bytes& bytes) {
  size_t size = 0;
  if (recv(socket, &size, sizeof size, MSG_WAITALL) != sizeof size) return false;
  bytes.resize(size);
  for (size_t got = 0; got < size;) {
    const ssize_t more = recv(socket, &bytes[got], size - got, MSG_WAITALL);
    if (more <= 0) return false;
    got += more;
  }
  return true;
}

template <class Message>
bool send_message(int socket, const Message& message) {
  Bytes bytes;
  pack(message, bytes);
  return send_block(socket, bytes);
}

template <class Message>
Message unpacked(ByteView bytes) {
  Message message;
  unpack(bytes, message);
  return message;
}

template <class Message>
std::optional<Message> receive_message(int socket) {
  Bytes bytes;
  return receive_block(socket, bytes) ? std::optional(unpacked<Message>(bytes)) : std::nullopt;
}

uint64_t seal_of(ByteView packed, uint64_t recipe) { return Hash().add(recipe).add_text(as_text(packed)).value(); }

}  // namespace

bool send_task(int socket, const Task& task) {
  return send_message(socket, task.shot) && send_message(socket, task.job.has_value()) &&
         (!task.job || send_message(socket, *task.job));
}

std::optional<Task> receive_task(int socket) {
  const std::optional<size_t> shot = receive_message<size_t>(socket);
  const std::optional<bool> has_job = receive_message<bool>(socket);
  if (!shot || !has_job) return std::nullopt;
  const Task task{.job = *has_job ? receive_message<Job>(socket) : std::nullopt, .shot = *shot};
  return task.job.has_value() == *has_job ? std::optional(task) : std::nullopt;
}

bool send_outcome(int socket, const Outcome& outcome) { return send_message(socket, outcome); }

std::optional<Outcome> receive_outcome(int socket) { return receive_message<Outcome>(socket); }

// The file is a hash of the recipe and of all that follows, and then the piece.
Bytes pack_piece(const Piece& piece, uint64_t recipe) {
  Bytes file(sizeof(uint64_t));
  pack(piece, file);
  const uint64_t seal = seal_of(ByteView(file).subspan(sizeof seal), recipe);
  std::memcpy(file.data(), &seal, sizeof seal);
  return file;
}

std::optional<Piece> unpack_piece(ByteView file, uint64_t recipe) {
  uint64_t seal = 0;
  if (file.size() < sizeof seal) return std::nullopt;
  unpack(file, seal);
  return seal == seal_of(file, recipe) ? std::optional(unpacked<Piece>(file)) : std::nullopt;
}

}  // namespace limn
