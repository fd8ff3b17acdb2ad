#include "render/resources/mesh_pool.h"

#include <bit>

#include "base/error.h"
#include "base/stopwatch.h"
#include "render/resources/octahedral.h"

namespace limn {
namespace {

void pack(const Mesh& mesh, size_t index, const vec3& centre, vec4* out) {
  const uint32_t normal = mesh.normals.empty() ? 0 : to_octahedral(mesh.normals[index]);
  *out++ = std::bit_cast<vec4>(PositionTexel{.position = mesh.positions[index] - centre, .normal = normal});
  if (!mesh.uvs.empty()) {
    UvTexel texel{.uv = mesh.uvs[0][index], .tangent = 0, .handedness = 0};
    if (!mesh.tangents.empty()) {
      texel.tangent = to_octahedral(mesh.tangents[index]);
      texel.handedness = mesh.tangents[index].w < 0 ? -1 : 1;
    }
    *out++ = std::bit_cast<vec4>(texel);
  }
  for (size_t set = 1; set < mesh.uvs.size(); set += 2)
    *out++ = vec4(mesh.uvs[set][index], set + 1 < mesh.uvs.size() ? mesh.uvs[set + 1][index] : vec2(0));
  if (!mesh.colors.empty()) *out = mesh.colors[index];
}

}  // namespace

VertexLayout::VertexLayout(const Mesh& mesh)
    : uv_sets(mesh.uvs.size()),
      normals(!mesh.normals.empty()),
      tangents(!mesh.tangents.empty() && uv_sets > 0),
      colors(!mesh.colors.empty()) {}

void MeshPool::require(std::vector<const Mesh*> meshes) {
  // Meshes that are posed anew each frame are the youngest, so they come and go at the top of the stack.
  std::ranges::sort(meshes, {}, &Mesh::serial);
  meshes.erase(std::unique(meshes.begin(), meshes.end()), meshes.end());
  size_t texels = 0;
  size_t faces = 0;
  for (const Mesh* mesh : meshes) {
    texels += mesh->positions.size() * VertexLayout(*mesh).texels();
    faces += mesh->faces.size();
  }
  const auto most = size_t(gl::integer(GL_MAX_TEXTURE_BUFFER_SIZE));
  if (std::max(texels, faces) > most) {
    bad_input("the meshes have {} faces and {} blocks of vertex data, and this device holds {} of each", faces, texels,
              most);
  }
  size_t kept = 0;
  while (kept < std::min(stack_.size(), meshes.size()) && stack_[kept].serial == meshes[kept]->serial) ++kept;
  const auto resize = [&](gl::BufferTexture& table, size_t bytes) {
    if (bytes <= table.bytes() && (kept > 0 || bytes >= table.bytes() / 4) && table.bytes() > 0) return;
    table.assign(nullptr, bytes);
    kept = 0;
  };
  resize(vertices_, texels * sizeof(vec4));
  resize(faces_, faces * sizeof(uvec3));
  for (; stack_.size() > kept; stack_.pop_back()) slots_.erase(stack_.back().serial);
  for (const Mesh* mesh : std::span(meshes).subspan(kept)) upload(*mesh);
}

void MeshPool::upload(const Mesh& mesh) {
  const Stopwatch stopwatch("upload");
  const Resident below = stack_.empty() ? Resident{} : stack_.back();
  const bool is_far = glm::length(mesh.bounds.centre()) > 64 * mesh.bounds.radius();
  const vec3 centre = is_far ? vec3(mesh.bounds.centre()) : vec3(0);
  const size_t texels = VertexLayout(mesh).texels();
  constexpr size_t chunk = 8192;
  std::vector<vec4> packed(std::min(chunk, mesh.positions.size()) * texels);
  for (size_t first = 0; first < mesh.positions.size(); first += chunk) {
    const size_t count = std::min(chunk, mesh.positions.size() - first);
    for (size_t i = 0; i < count; ++i) pack(mesh, first + i, centre, &packed[i * texels]);
    vertices_.update((below.texels_end + first * texels) * sizeof(vec4), packed.data(), count * texels * sizeof(vec4));
  }
  faces_.update(below.faces_end * sizeof(uvec3), mesh.faces.data(), mesh.faces.size() * sizeof(uvec3));
  slots_[mesh.serial] = {
      .first_texel = uint32_t(below.texels_end), .first_face = uint32_t(below.faces_end), .centre = centre};
  stack_.push_back(
      {mesh.serial, below.texels_end + mesh.positions.size() * texels, below.faces_end + mesh.faces.size()});
}

const MeshSlot& MeshPool::slot(const Mesh& mesh) const {
  const auto found = slots_.find(mesh.serial);
  expect(found != slots_.end(), "a mesh is resident before it is drawn");
  return found->second;
}

void MeshPool::bind(const gl::Program& program) const {
  program.bind("u_vertices", vertices_);
  program.bind("u_faces", faces_);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, faces_.buffer());
}

}  // namespace limn
