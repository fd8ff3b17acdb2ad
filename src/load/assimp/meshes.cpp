#include "load/assimp/meshes.h"

#include "geometry/topology.h"
#include "image/srgb.h"
#include "load/meshes/model_builder.h"

namespace limn {
namespace {

Mesh import_vertices(const aiMesh& source, uint32_t first_joint) {
  Mesh mesh;
  // For a mesh without colours, some of Assimp's readers give clear black.
  const std::span colors(source.mColors[0], source.HasVertexColors(0) ? source.mNumVertices : 0);
  const bool has_colors = std::ranges::any_of(colors, [](const aiColor4D& color) { return color != aiColor4D(0); });
  mesh.uvs.resize(source.GetNumUVChannels());
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    mesh.positions.push_back(to_vec(source.mVertices[i]));
    if (source.HasNormals()) mesh.normals.push_back(to_vec(source.mNormals[i]));
    for (size_t set = 0; set < mesh.uvs.size(); ++set) {
      const aiVector3D uv = source.HasTextureCoords(set) ? source.mTextureCoords[set][i] : aiVector3D();
      mesh.uvs[set].emplace_back(uv.x, 1 - uv.y);
    }
    if (has_colors) {
      const aiColor4D& color = colors[i];
      mesh.colors.emplace_back(srgb_to_linear(vec3(color.r, color.g, color.b)), 1);
    }
  }
  for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
    MorphTarget& target = mesh.targets.emplace_back();
    for (unsigned i = 0; i < source.mNumVertices && shape->mNumVertices == source.mNumVertices; ++i) {
      if (shape->HasPositions()) target.positions.push_back(to_vec(shape->mVertices[i]) - mesh.positions[i]);
      if (shape->HasNormals() && source.HasNormals())
        target.normals.push_back(to_vec(shape->mNormals[i]) - mesh.normals[i]);
    }
  }
  std::vector<size_t> filled(source.HasBones() ? source.mNumVertices : 0);
  for (uint32_t bone = 0; bone < source.mNumBones; ++bone) {
    for (const aiVertexWeight& weight : std::span(source.mBones[bone]->mWeights, source.mBones[bone]->mNumWeights)) {
      constexpr size_t most_influences = 64;
      if (weight.mVertexId >= filled.size() || weight.mWeight == 0 || filled[weight.mVertexId] == most_influences)
        continue;
      const size_t slot = filled[weight.mVertexId]++;
      if (slot / 4 == mesh.influences.size())
        mesh.influences.push_back({std::vector(filled.size(), uvec4(0)), std::vector(filled.size(), vec4(0))});
      mesh.influences[slot / 4].joints[weight.mVertexId][int(slot % 4)] = first_joint + bone;
      mesh.influences[slot / 4].weights[weight.mVertexId][int(slot % 4)] = weight.mWeight;
    }
  }
  return mesh;
}

/// Adds the faces of one topology. A mesh with no faces at all is a point cloud.
void import_faces(Mesh& mesh, const aiMesh& source) {
  bool has_faces = false;
  for (const aiFace& face : std::span(source.mFaces, source.mFaces == nullptr ? 0 : source.mNumFaces)) {
    const std::span<const uint32_t> corners(face.mIndices, face.mNumIndices);
    if (corners.empty()) continue;
    has_faces = true;
    const uint32_t highest = std::ranges::max(corners);
    if (highest >= source.mNumVertices)
      bad_input("face {} uses vertex {}, but there are {}", &face - source.mFaces, highest, source.mNumVertices);
    if (Topology(3 - std::min<size_t>(corners.size(), 3)) == mesh.topology) add_face(mesh, corners);
  }
  if (!has_faces && mesh.topology == Topology::Points)
    assemble(mesh, PrimitiveMode::Points, counting(source.mNumVertices));
}

}  // namespace

std::vector<Mesh> import_meshes(const aiMesh& source, uint32_t first_joint) {
  std::vector<Mesh> meshes;
  Mesh mesh = import_vertices(source, first_joint);
  for (const Topology topology : {Topology::Points, Topology::Lines, Topology::Triangles}) {
    mesh.topology = topology;
    mesh.faces.clear();
    import_faces(mesh, source);
    if (!mesh.faces.empty()) meshes.push_back(topology == Topology::Triangles ? std::exchange(mesh, {}) : mesh);
  }
  return meshes;
}

}  // namespace limn
