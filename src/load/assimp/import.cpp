#include "load/assimp/import.h"

#include "base/text.h"
#include "load/assimp/clips.h"
#include "load/assimp/expansion.h"
#include "load/assimp/materials.h"
#include "load/assimp/meshes.h"
#include "load/meshes/model_builder.h"
#include "load/meshes/three_mf_part.h"

namespace limn {
namespace {

dmat4 looking(const aiVector3D& from, const aiVector3D& along, const dvec3& up) {
  return Transform{to_vec(from), axes_with_back(normalize_or(-dvec3(to_vec(along)), dvec3(0, 0, 1)), up)}.matrix();
}

std::optional<Light> import_light(const aiLight& source) {
  static const std::map<aiLightSourceType, LightType> types = {{aiLightSource_DIRECTIONAL, LightType::Directional},
                                                               {aiLightSource_POINT, LightType::Point},
                                                               {aiLightSource_SPOT, LightType::Spot}};
  if (!types.contains(source.mType)) return std::nullopt;
  Light light;
  light.type = types.at(source.mType);
  light.color = glm::clamp(vec3(source.mColorDiffuse.r, source.mColorDiffuse.g, source.mColorDiffuse.b), 0.0F, 1e12F);
  // These formats have no unit of light. Blender writes a lamp's watts, which spread over the whole sphere.
  light.intensity = light.type == LightType::Directional ? 1 : float(1 / (4 * pi));
  light.direction = {0, 0, -1};
  light.outer_angle = std::clamp(glm::degrees(source.mAngleOuterCone) / 2, 0.0F, 90.0F);
  light.inner_angle = std::clamp(glm::degrees(source.mAngleInnerCone) / 2, 0.0F, light.outer_angle);
  return light;
}

class Importer {
 public:
  Importer(const aiScene& source, Companions& companions)
      : scene_(source), extension_(extension_of(companions.model())), builder_(companions) {
    for (auto& [index, material] : import_materials(source, companions))
      materials_[index] = builder_.add_material(std::move(material));
  }

  ModelBuilder& import() {
    std::vector<std::pair<const aiNode*, int>> sources = {{scene_.mRootNode, 0}};  // with the parent's index
    for (size_t i = 0; i < sources.size(); ++i) {
      const aiNode& source = *sources[i].first;
      const int node = builder_.add_node(sources[i].second, source.mName.data);
      // An FBX file's root has no transform. Some versions of Assimp put its axes and unit there, and others do not.
      if (i > 0 || extension_ != ".fbx") nodes()[node].matrix = to_matrix(source.mTransformation);
      by_name_.emplace(source.mName.data, node);
      for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) sources.emplace_back(child, node);
    }
    for (size_t i = 0; i < sources.size(); ++i) add_meshes(int(i + 1), *sources[i].first);
    if (extension_ != ".3ds") {  // Assimp loses where its cameras and lights point
      for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) add_camera(*camera);
      for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) add_light(*light);
    }
    for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations))
      builder_.model.clips.push_back(import_clip(*animation, by_name_));
    return builder_;
  }

 private:
  std::vector<Node>& nodes() { return builder_.model.rest.nodes; }

  void add_meshes(int node, const aiNode& source) {
    std::vector<Primitive> primitives;
    Skin skin;
    for (const unsigned index : std::span(source.mMeshes, source.mNumMeshes)) {
      if (index >= scene_.mNumMeshes) bad_input("node \"{}\" uses a mesh that does not exist", nodes()[node].name);
      const aiMesh& mesh = *scene_.mMeshes[index];
      const auto [known, unseen] = primitives_.try_emplace({index, skin.joints.size()});
      if (unseen) known->second = primitives_of(mesh, uint32_t(skin.joints.size()));
      primitives.insert(primitives.end(), known->second.begin(), known->second.end());
      for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        skin.joints.push_back(by_name_[bone->mName.data]);
        skin.inverse_binds.push_back(to_matrix(bone->mOffsetMatrix));
      }
      // For FBX, Assimp gives every shape the weight at which it is whole, not the one that it has.
      for (size_t shape = nodes()[node].weights.size(); shape < mesh.mNumAnimMeshes; ++shape)
        nodes()[node].weights.push_back(extension_ == ".fbx" ? 0 : mesh.mAnimMeshes[shape]->mWeight);
    }
    if (primitives.empty()) return;
    builder_.set_mesh(node, std::move(primitives));
    if (skin.joints.empty()) return;
    nodes()[node].skin = int(builder_.model.skins.size());
    builder_.model.skins.push_back(std::move(skin));
  }

  std::vector<Primitive> primitives_of(const aiMesh& source, uint32_t first_joint) {
    const auto given = materials_.find(source.mMaterialIndex);
    std::vector<Primitive> primitives;
    for (Mesh& mesh : import_meshes(source, first_joint)) {
      const size_t material = given != materials_.end() ? given->second : builder_.default_material(mesh);
      primitives.push_back(builder_.primitive(std::move(mesh), material));
    }
    return primitives;
  }

  /// A node that looks along -Z, under the one that has this name.
  Node& add_holder(const aiString& name, const dmat4& matrix) {
    const int index = builder_.add_node(by_name_[name.data], "");
    nodes()[index].matrix = matrix;
    return nodes()[index];
  }

  void add_camera(const aiCamera& source) {
    std::vector<NamedCamera>& cameras = builder_.model.rest.cameras;
    add_holder(source.mName, looking(source.mPosition, source.mLookAt, to_vec(source.mUp))).camera =
        int(cameras.size());
    Camera& camera = cameras.emplace_back(NamedCamera{.name = source.mName.data, .camera = {}}).camera;
    const double aspect = source.mAspect > 0 ? source.mAspect : 1;
    const bool is_half = extension_ == ".fbx" && is_assimp_at_least(5, 3);
    const double fov = glm::degrees(2 * std::atan(std::tan(source.mHorizontalFOV / (is_half ? 1.0 : 2.0)) / aspect));
    if (fov > 1e-3 && fov < 179) camera.fov = fov;
  }

  void add_light(const aiLight& source) {
    const std::optional<Light> light = import_light(source);
    if (!light) return;
    add_holder(source.mName, looking(source.mPosition, source.mDirection, {0, 1, 0})).light =
        int(builder_.model.rest.lights.size());
    builder_.model.rest.lights.push_back(*light);
  }

  const aiScene& scene_;
  std::string extension_;
  ModelBuilder builder_;
  std::map<size_t, size_t> materials_;  // by Assimp's index
  std::map<std::string, int> by_name_;
  std::map<std::pair<unsigned, size_t>, std::vector<Primitive>> primitives_;
};

/// The value of an attribute in the first few lines of XML, or empty.
std::string_view early_attribute(ByteView xml, std::string_view name) {
  const std::string_view start = as_text(xml).substr(0, 8192);
  const size_t at = start.find(fmt::format(" {}=", name));
  if (at == std::string_view::npos) return {};
  const std::string_view rest = start.substr(std::min(at + name.size() + 3, start.size()));
  return rest.substr(0, rest.find_first_of("\"'"));
}

}  // namespace

Model import_with_assimp(ByteView file, Companions& companions) {
  const std::string extension = extension_of(companions.model());
  Bytes unzipped;
  if (extension == ".amf" && as_text(file).starts_with("PK")) {
    const Archive archive(file);
    if (!archive.entries().empty()) file = unzipped = archive.read(archive.entries()[0]);
  }
  if (extension == ".dae" || extension == ".amf") check_expansion(file);
  if (extension == ".off") check_off_counts(file);
  const std::shared_ptr<const aiScene> scene = read_with_assimp(file, companions.model());
  Importer importer(*scene, companions);
  ModelBuilder& builder = importer.import();
  if (extension == ".fbx") {
    const double centimetres =
        metadata<float>(*scene, "UnitScaleFactor").value_or(metadata<double>(*scene, "UnitScaleFactor").value_or(1));
    builder.set_unit(centimetres > 0 ? centimetres / 100 : 1);
    builder.model.z_up = metadata<int32_t>(*scene, "UpAxis") == 2;
  } else if (extension == ".amf") {
    const std::string_view unit = early_attribute(file, "unit");
    builder.set_unit(three_mf::metres_in(unit.empty() ? "millimeter" : unit));
    builder.model.z_up = true;
  } else if (extension == ".dae") {
    builder.model.unit = parse_number<double>(early_attribute(file, "meter")).value_or(1);  // Assimp has applied it
  }
  return builder.finish();
}

}  // namespace limn
