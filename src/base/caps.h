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

}  // namespace limn::limits
