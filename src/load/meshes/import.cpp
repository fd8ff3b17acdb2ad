#include "load/meshes/import.h"

#include <set>

#include "geometry/polygon.h"
#include "geometry/topology.h"
#include "image/srgb.h"
#include "load/meshes/expansion.h"
#include "load/meshes/materials.h"
#include "load/meshes/obj.h"
#include "load/meshes/precheck.h"

namespace limn {
namespace {

vec3 to_vec(const aiVector3D& v) { return {v.x, v.y, v.z}; }

dmat4 to_matrix(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

template <class Value>
std::optional<Value> metadata(const aiScene& scene, const char* key) {
  Value value{};
  return scene.mMetaData != nullptr && scene.mMetaData->Get(key, value) ? std::optional(value) : std::nullopt;
}

/// The vertices alone. `first_joint` is where the mesh's bones start in its node's skin.
Mesh import_vertices(const aiMesh& source, uint32_t first_joint) {
  Mesh mesh;
  mesh.uvs.resize(source.HasTextureCoords(0) ? 1 : 0);
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    mesh.positions.push_back(to_vec(source.mVertices[i]));
    if (source.HasNormals()) mesh.normals.push_back(to_vec(source.mNormals[i]));
    if (!mesh.uvs.empty()) mesh.uvs[0].emplace_back(source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y);
    if (source.HasVertexColors(0)) {
      const aiColor4D& color = source.mColors[0][i];
      mesh.colors.emplace_back(srgb_to_linear(vec3(color.r, color.g, color.b)), 1);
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
    if (Topology(3 - std::min<size_t>(corners.size(), 3)) != mesh.topology) continue;
    if (corners.size() > 3) {
      add_polygon_face(mesh, corners);
    } else {
      mesh.faces.emplace_back(corners[0], corners[corners.size() / 2], corners.back());
    }
  }
  if (!has_faces && mesh.topology == Topology::Points)
    assemble(mesh, PrimitiveMode::Points, counting(source.mNumVertices));
}

class Importer {
 public:
  Importer(const aiScene& source, Companions& companions)
      : scene_(source), is_stl_(extension_of(companions.model()) == ".stl") {
    model_.rest.materials = import_materials(source, companions);
    model_.rest.materials.push_back(default_import_material());
    model_.z_up = extension_of(companions.model()) == ".3mf" || metadata<int32_t>(scene_, "UpAxis") == 2;
  }

  Model import() {
    std::vector<const aiNode*> sources = {scene_.mRootNode};
    std::vector<Node>& nodes = model_.rest.nodes;
    nodes.emplace_back();
    for (int index = 0; index < int(sources.size()); ++index) {
      const aiNode& source = *sources[index];
      nodes[index].name = source.mName.data;
      nodes[index].matrix = to_matrix(source.mTransformation);
      by_name_.emplace(nodes[index].name, index);
      model_.order.push_back(index);
      for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) {
        sources.push_back(child);
        nodes.emplace_back().parent = index;
      }
    }
    // FBX counts in centimetres unless it says otherwise.
    const double unit =
        metadata<float>(scene_, "UnitScaleFactor").value_or(metadata<double>(scene_, "UnitScaleFactor").value_or(100));
    if (unit > 0) nodes[0].matrix = dmat4(dmat3(unit / 100)) * to_matrix(scene_.mRootNode->mTransformation);
    for (size_t index = 0; index < sources.size(); ++index) add_meshes(nodes[index], *sources[index]);
    for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) add_clip(*animation);
    return std::move(model_);
  }

 private:
  void add_meshes(Node& node, const aiNode& source) {
    std::vector<Primitive> primitives;
    Skin skin;
    for (const unsigned index : std::span(source.mMeshes, source.mNumMeshes)) {
      if (index >= scene_.mNumMeshes) bad_input("node \"{}\" uses a mesh that does not exist", node.name);
      const aiMesh& mesh = *scene_.mMeshes[index];
      const auto [known, unseen] = primitives_.try_emplace({index, skin.joints.size()});
      if (unseen) known->second = import_mesh(mesh, uint32_t(skin.joints.size()));
      primitives.insert(primitives.end(), known->second.begin(), known->second.end());
      for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        skin.joints.push_back(by_name_[bone->mName.data]);
        skin.inverse_binds.push_back(to_matrix(bone->mOffsetMatrix));
      }
    }
    if (primitives.empty()) return;
    node.mesh = int(model_.meshes.size());
    model_.meshes.push_back(std::move(primitives));
    if (skin.joints.empty()) return;
    node.skin = int(model_.skins.size());
    model_.skins.push_back(std::move(skin));
  }

  std::vector<Primitive> import_mesh(const aiMesh& source, uint32_t first_joint) {
    std::vector<Material>& materials = model_.rest.materials;
    const size_t material = std::min<size_t>(source.mMaterialIndex, scene_.mNumMaterials);
    std::vector<Primitive> primitives;
    Mesh mesh = import_vertices(source, first_joint);
    for (const Topology topology : {Topology::Points, Topology::Lines, Topology::Triangles}) {
      mesh.topology = topology;
      mesh.faces.clear();
      import_faces(mesh, source);
      if (mesh.faces.empty()) continue;
      Mesh part = topology == Topology::Triangles ? std::exchange(mesh, {}) : mesh;
      if (is_stl_) part.normals.clear();  // they belong to the faces, and are often zero
      primitives.push_back(finish_primitive(std::move(part), material, materials));
    }
    return primitives;
  }

  void add_clip(const aiAnimation& animation) {
    const double ticks = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
    Clip& clip = model_.clips.emplace_back(Clip{animation.mName.data, 0, {}});
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
      const auto node = by_name_.find(channel->mNodeName.data);
      if (node == by_name_.end()) continue;
      const auto add = [&, index = node->second]<class Key>(const Key* keys, unsigned count, auto set) {
        constexpr bool turns = std::is_same_v<Key, aiQuatKey>;
        Track track{{}, {}, turns ? 4 : 3, Ease::Linear, turns};
        for (const Key& key : std::span(keys, count)) {
          if (!std::isfinite(key.mTime) || (!track.times.empty() && key.mTime / ticks < track.times.back())) continue;
          track.times.push_back(key.mTime / ticks);
          track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
          if constexpr (turns) track.values.push_back(key.mValue.w);
        }
        if (track.times.empty()) return;
        clip.duration = std::max(clip.duration, track.times.back());
        clip.channels.push_back({std::move(track), [=](ModelState& state, std::span<const double> v) {
                                   state.nodes[index].matrix.reset();  // Assimp gives all three parts for such a node
                                   set(state.nodes[index].transform, dvec4(v[0], v[1], v[2], v.back()));
                                 }});
      };
      add(channel->mPositionKeys, channel->mNumPositionKeys, [](Transform& t, const dvec4& v) { t.position = v; });
      add(channel->mRotationKeys, channel->mNumRotationKeys,
          [](Transform& t, const dvec4& v) { t.rotation = rotation_from_quaternion(v); });
      add(channel->mScalingKeys, channel->mNumScalingKeys, [](Transform& t, const dvec4& v) { t.scale = v; });
    }
  }

  const aiScene& scene_;
  bool is_stl_;
  Model model_;
  std::map<std::string, int> by_name_;
  std::map<std::pair<unsigned, size_t>, std::vector<Primitive>> primitives_;
};

}  // namespace

bool is_imported_file(const Path& path) {
  static const std::set<std::string> extensions = {".obj", ".stl", ".ply", ".fbx", ".dae", ".3mf"};
  return extensions.contains(extension_of(path));
}

Model import_model(ByteView file, Companions& companions) {
  return within(companions.model(), [&] {
    const std::string extension = extension_of(companions.model());
    if (extension == ".obj") return read_obj(file, companions);
    const Bytes text = tidied(file, extension);
    if (!text.empty()) file = text;
    precheck(file, extension);
    if (extension == ".3mf") check_3mf_expansion(companions.model());
    if (extension == ".dae") check_collada_expansion(file);
    return Importer(*read_with_assimp(file, companions.model()), companions).import();
  });
}

}  // namespace limn
