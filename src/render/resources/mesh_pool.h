#pragma once

#include <unordered_map>

#include "render/resources/programs.h"
#include "scene/mesh.h"

namespace limn {

/// Every vertex starts with this texel. Directions are octahedral.
struct PositionTexel {  // shared with GLSL
  vec3 position;
  uint32_t normal;
};

/// If the mesh has UV coordinates, this one follows. Then come two further sets to a texel, and last a colour.
struct UvTexel {  // shared with GLSL
  vec2 uv;
  uint32_t tangent;
  float handedness;
};

/// How many texels a mesh's vertices take, and what is in them. See shaders/resources/vertex.glsl.
struct VertexLayout {
  explicit VertexLayout(const Mesh& mesh);

  size_t uv_sets;
  bool normals;
  bool tangents;
  bool colors;

  [[nodiscard]] size_t texels() const { return 1 + (uv_sets > 0 ? 1 + uv_sets / 2 : 0) + (colors ? 1 : 0); }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings are compared with for a pointer.
  auto operator<=>(const VertexLayout&) const = default;
};

struct MeshSlot {
  uint32_t first_texel = 0;
  uint32_t first_face = 0;
  vec3 centre{0};  // taken off the positions of a mesh that lies far from its origin
};

/// All meshes in two tables, so that one shading pass can reach any triangle.
class MeshPool {
 public:
  /// Makes these resident. Others may be dropped, and slots may move.
  void require(std::vector<const Mesh*> meshes);
  [[nodiscard]] const MeshSlot& slot(const Mesh& mesh) const;
  void bind(const gl::Program& program) const;

 private:
  struct Resident {
    uint64_t serial;
    size_t texels_end;
    size_t faces_end;
  };

  void upload(const Mesh& mesh);

  gl::BufferTexture vertices_{GL_RGBA32UI};
  gl::BufferTexture faces_{GL_RGB32UI};
  std::vector<Resident> stack_;
  std::unordered_map<uint64_t, MeshSlot> slots_;
};

}  // namespace limn
