#pragma once

#include <bit>

#include "scene/mesh.h"

namespace limn {

/// In the order of GL and glTF.
enum class PrimitiveMode { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

/// Sets the mesh's topology and faces from a list of vertex indices. A last face that is not whole is dropped.
void assemble(Mesh& mesh, PrimitiveMode mode, const std::vector<uint32_t>& indices);

std::vector<uint32_t> counting(size_t count);

/// Merges vertices that are alike in every attribute, and drops those that no face uses.
void weld(Mesh& mesh);

/// Builds a list of positions in which none comes twice.
class PositionWelder {
 public:
  /// `positions` must be empty, and outlive it.
  PositionWelder(std::vector<vec3>& positions, size_t expected);

  uint32_t index_of(vec3 position) {
    position += 0.0F;  // -0 and 0 are one place
    if (3 * positions_.size() >= slots_.size()) grow();
    uint32_t& slot = slot_of(position);
    return slot != none ? slot : slot = add(position);
  }
  /// For a position that will be asked for soon: a large table does not stay in the cache.
  void prefetch(const vec3& position) const { __builtin_prefetch(&slots_[first_slot(position)]); }
  /// Adds it even if it is there.
  uint32_t add(const vec3& position) {
    positions_.push_back(position);
    return uint32_t(positions_.size() - 1);
  }

 private:
  static constexpr uint32_t none = ~0U;

  static uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }
  [[nodiscard]] size_t first_slot(const vec3& at) const {
    return (bits(at.x) * 0x9e3779b97f4a7c15 + bits(at.y) * 0xd6e8feb86659fd93 + bits(at.z) * 0xc2b2ae3d27d4eb4f) >>
           shift_;
  }
  uint32_t& slot_of(const vec3& position) {
    const auto differs = [&](const vec3& other) {
      return bits(other.x) != bits(position.x) || bits(other.y) != bits(position.y) ||
             bits(other.z) != bits(position.z);
    };
    size_t at = first_slot(position);
    while (slots_[at] != none && differs(positions_[slots_[at]])) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }
  void grow();

  std::vector<vec3>& positions_;
  std::vector<uint32_t> slots_;
  int shift_;
};

/// Adds `part`, which must have the same attributes as what is there.
void append(Mesh& mesh, const Mesh& part);

/// Moves the mesh so that its box is centred on the origin.
void centre(Mesh& mesh);

}  // namespace limn
