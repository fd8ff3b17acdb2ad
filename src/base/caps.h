#pragma once

#include <cstddef>

/// Input past these is refused before memory is spent on it. docs/limits.md lists them for users.
namespace limn::limits {

constexpr int image_side = 32768;
constexpr int texture_side = 16384;
constexpr int frames = 10'000'000;
constexpr int json_depth = 256;
constexpr size_t mesh_elements = 300'000'000;  // vertices or indices of one mesh
constexpr size_t instances = 4'000'000;
constexpr size_t drawn_faces = 2'000'000'000;  // keeps a face's id in 32 bits
constexpr size_t lights = 4096;                // keeps a pixel's light loop under llvmpipe's 65,535 iterations
constexpr size_t expansion = 4096;             // how many times its own size compressed data may claim
constexpr double magnitude = 1e15;             // squares of coordinates still fit a float

/// A budget that any file gets, and that grows with its size: a few bytes cannot ask for much work, and real files,
/// which are large, can.
struct Budget {
  double free;
  double for_each_byte;

  [[nodiscard]] constexpr double of(size_t bytes) const { return free + for_each_byte * double(bytes); }
};

constexpr Budget texels{1.1e9, 1000};         // of all a job's textures
constexpr Budget model_faces{3e7, 2000};      // instances times faces
constexpr Budget unpacked_bytes{6.4e7, 100};  // of an archive
constexpr Budget placed_parts{2e5, 0.2};      // that components or instanced nodes multiply to
constexpr double piled_copies = 1e4;          // how many times over a model's instances may cover its outline

}  // namespace limn::limits
