#include "batch/wire.h"

#include <sys/socket.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "load/json.h"

namespace glm {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ivec2, x, y)
}

namespace limn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Override, pointer, json, origin, yields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, threshold, max_pixels, max_mean, exact_edges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompareOptions, tolerance, ignore)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comparison, name, expected, actual, problem, pixels, mean, worst)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, input, name, label, index, alone, problem, stage, outputs, overrides, variants,
                                   sizes, frames, device, asset_roots, allow_missing, strict, sheet_columns,
                                   sheet_labels, dry_run, resume, join, shard, shards, splits_shots, reference, diff,
                                   update, compare)
// A piece's bytes follow the message, since nlohmann would read them one at a time.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Piece, output, argument, path, is_video, recipe, text, size, fps, quality,
                                   compression, shows_nothing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NameParts, name, view, variant, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileUse, pattern, access, pass, format, gathers, is_video, spans_jobs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Footprint::Run, parts, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Footprint, inputs, uses, runs, frames, first, step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, status, error, shots, footprint, warnings, written, skipped, pieces,
                                   comparisons, seconds, device, shows_nothing)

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

// MessagePack, unlike JSON, carries file names that are not UTF-8.
bool send_message(int socket, const Json& message) { return send_block(socket, Json::to_msgpack(message)); }

std::optional<Json> receive_message(int socket) {
  Bytes bytes;
  return receive_block(socket, bytes) ? std::optional(Json::from_msgpack(bytes)) : std::nullopt;
}

}  // namespace

bool send_task(int socket, const Task& task) {
  return send_message(socket, {{"job", task.job ? Json(*task.job) : Json()}, {"shot", task.shot}});
}

std::optional<Task> receive_task(int socket) {
  const std::optional<Json> message = receive_message(socket);
  if (!message) return std::nullopt;
  const Json& job = message->at("job");
  return Task{job.is_null() ? std::nullopt : std::optional(job.get<Job>()), message->at("shot")};
}

bool send_outcome(int socket, const Outcome& outcome) {
  return send_message(socket, outcome) &&
         std::ranges::all_of(outcome.pieces, [&](const Piece& piece) { return send_block(socket, piece.bytes); });
}

std::optional<Outcome> receive_outcome(int socket) {
  const std::optional<Json> message = receive_message(socket);
  if (!message) return std::nullopt;
  Outcome outcome = message->get<Outcome>();
  for (Piece& piece : outcome.pieces) {
    if (!receive_block(socket, piece.bytes)) return std::nullopt;
  }
  return outcome;
}

// The file is a hash of all that follows, the length of the message, the message and the piece's bytes.
using PieceHeader = std::array<uint64_t, 2>;

Bytes pack_piece(const Piece& piece, uint64_t recipe) {
  Bytes file(sizeof(PieceHeader));
  Json::to_msgpack(Json(piece), file);
  PieceHeader header = {0, file.size() - sizeof header};
  file.insert(file.end(), piece.bytes.begin(), piece.bytes.end());
  header[0] = Hash().add(recipe).add(header[1]).add_text(as_text(file).substr(sizeof header)).value();
  std::memcpy(file.data(), header.data(), sizeof header);
  return file;
}

std::optional<Piece> unpack_piece(ByteView file, uint64_t recipe) {
  PieceHeader header{};
  if (file.size() < sizeof header) return std::nullopt;
  std::memcpy(header.data(), file.data(), sizeof header);
  const ByteView rest = file.subspan(sizeof header);
  if (header[1] > rest.size() || header[0] != Hash().add(recipe).add(header[1]).add_text(as_text(rest)).value())
    return std::nullopt;
  Piece piece = Json::from_msgpack(rest.first(header[1])).get<Piece>();
  piece.bytes.assign(rest.begin() + ptrdiff_t(header[1]), rest.end());
  return piece;
}

}  // namespace limn
