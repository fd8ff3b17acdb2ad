#include "load/meshes/three_mf.h"

#include "base/text.h"
#include "geometry/normals.h"
#include "load/meshes/classic_material.h"
#include "load/meshes/three_mf_part.h"
#include "load/part_graph.h"
#include "load/xml.h"

namespace limn {
namespace {

using three_mf::Paint;
using three_mf::Part;
using three_mf::PropertyGroup;

class Package {
 public:
  Package(ByteView file, Companions& companions) : bytes_(file.size()), archive_(file), builder_(companions) {}

  Model read() {
    const std::string root = root_path();
    placed_.push_back({.path = root, .object = &build_});
    build_.components = part(root).build;
    for (size_t index = 0; index < placed_.size(); ++index) find_components(index);
    check_part_count(inside_, bytes_);
    add_components(0, 0);
    builder_.set_unit(part(root).unit);
    builder_.model.z_up = true;
    return builder_.finish();
  }

 private:
  /// An object that the build reaches.
  struct Placed {
    std::string path;
    three_mf::Object* object;
    int mesh = -1;
  };

  [[nodiscard]] Bytes file_named(const std::string& path) const {
    const Archive::Entry* entry = archive_.find(Path(path).relative_path());
    if (entry == nullptr) entry = archive_.find(Path(percent_decoded(path)).relative_path());
    if (entry == nullptr) bad_input("the package lacks {}", path);
    return archive_.read(*entry);
  }

  [[nodiscard]] std::string root_path() const {
    std::string path = "/3D/3dmodel.model";
    const auto visit = [&](const XmlTag& tag) {
      if (tag["Type"].ends_with("/3dmodel")) path = tag["Target"];
    };
    if (archive_.find("_rels/.rels") != nullptr)
      within("_rels/.rels", [&] { read_xml(file_named("_rels/.rels"), visit); });
    return path;
  }

  Part& part(const std::string& path) {
    // Each spelling of one name would otherwise be read again.
    const std::string key = folded(Path(percent_decoded(path)).relative_path().native());
    if (parts_.contains(key)) return parts_[key];
    const Bytes xml = file_named(path);
    return parts_[key] = within(path, [&] { return three_mf::read_part(xml); });
  }

  void find_components(size_t index) {
    inside_.emplace_back();
    for (const three_mf::Reference& reference : placed_[index].object->components) {
      const std::string path = reference.part.empty() ? placed_[index].path : reference.part;
      const auto object = part(path).objects.find(reference.object);
      if (object == part(path).objects.end()) bad_input("{} has no object {}", path, reference.object);
      const auto [known, is_new] = indices_.try_emplace(&object->second, placed_.size());
      if (is_new) placed_.push_back({.path = path, .object = &object->second});
      inside_[index].push_back(known->second);
    }
  }

  void add_components(size_t index, int parent) {
    for (size_t i = 0; i < inside_[index].size(); ++i) {
      Placed& placed = placed_[inside_[index][i]];
      if (!placed.object->is_printed) continue;
      const int node = builder_.add_node(parent, placed.object->name);
      if (!placed.object->mesh.faces.empty()) {
        builder_.set_mesh(node, primitives_of(*placed.object, part(placed.path)));
        placed.mesh = builder_.model.rest.nodes[node].mesh;
      }
      builder_.model.rest.nodes[node].mesh = placed.mesh;
      builder_.model.rest.nodes[node].matrix = placed_[index].object->components[i].matrix;
      add_components(inside_[index][i], node);
    }
  }

  /// Null for no paint, and for a kind that limn does not know. Of layers, the top one shows.
  static const PropertyGroup* group_of(Paint& paint, const Part& part) {
    const auto find = [&](uint32_t id) { return part.groups.contains(id) ? &part.groups.at(id) : nullptr; };
    const auto check = [&](size_t count) {
      if (largest(paint.indices) >= count)
        bad_input("a triangle uses property {} of a group of {}", largest(paint.indices), count);
    };
    const PropertyGroup* group = find(paint.group);
    if (group != nullptr && group->top_layer != 0) {
      check(group->top_indices.size());
      for (int corner = 0; corner < 3; ++corner) paint.indices[corner] = group->top_indices[paint.indices[corner]];
      group = find(group->top_layer);
    }
    if (group != nullptr) check(group->uvs.empty() ? group->colors.size() : group->uvs.size());
    return group;
  }

  /// A group, and which of its base materials.
  using Look = std::pair<const PropertyGroup*, uint32_t>;

  /// Takes the object's mesh.
  std::vector<Primitive> primitives_of(three_mf::Object& object, const Part& part) {
    Mesh whole = std::exchange(object.mesh, {});
    std::map<Look, std::vector<uint32_t>> faces;
    for (uint32_t face = 0; face < whole.faces.size(); ++face) {
      const PropertyGroup* group = group_of(object.paints[face], part);
      faces[{group, group != nullptr && !group->names.empty() ? object.paints[face].indices.x : 0}].push_back(face);
    }
    add_normals(whole);  // before it is split, so that no seam shows
    std::vector<Primitive> primitives;
    for (const auto& [look, list] : faces) {
      const PropertyGroup* varying = look.first != nullptr && look.first->names.empty() ? look.first : nullptr;
      Mesh mesh = faces.size() == 1 && varying == nullptr ? std::exchange(whole, {})
                                                          : painted(whole, list, object.paints, varying);
      const size_t material = look.first == nullptr ? builder_.default_material(mesh) : material_of(look, part);
      primitives.push_back(builder_.primitive(std::move(mesh), material, object.origin.get()));
    }
    return primitives;
  }

  static Mesh painted(const Mesh& whole, const std::vector<uint32_t>& faces, const std::vector<Paint>& paints,
                      const PropertyGroup* group) {
    Mesh mesh;
    mesh.uvs.resize(group != nullptr && !group->uvs.empty() ? 1 : 0);
    for (const uint32_t face : faces) {
      mesh.faces.push_back(uvec3(0, 1, 2) + uint32_t(mesh.positions.size()));
      for (int corner = 0; corner < 3; ++corner) {
        mesh.positions.push_back(whole.positions[whole.faces[face][corner]]);
        mesh.normals.push_back(whole.normals[whole.faces[face][corner]]);
        const uint32_t index = paints[face].indices[corner];
        if (!mesh.uvs.empty()) mesh.uvs[0].push_back(group->uvs[index]);
        if (group != nullptr && mesh.uvs.empty()) mesh.colors.push_back(group->colors[index]);
      }
    }
    return mesh;
  }

  size_t material_of(const Look& look, const Part& part) {
    if (materials_.contains(look)) return materials_[look];
    const auto& [group, index] = look;
    Material material = clay_material();
    material.color = vec3(1);
    if (!group->uvs.empty()) {
      if (!part.textures.contains(group->texture)) bad_input("the package has no texture {}", group->texture);
      const three_mf::TextureFile& file = part.textures.at(group->texture);
      Texture& texture = textures_[file.path];
      if (!texture) texture = texture_from_file(file_named(file.path), file.path);
      material.name = file.path;
      material.maps[Map::Color] = {.texture = texture, .sampling = file.sampling};
    } else if (index < group->names.size()) {
      material.name = group->names[index];
      material.color = group->colors[index];
      // Some programs write an alpha of 0 and mean nothing by it.
      if (const float alpha = group->colors[index].a; alpha > 0) material.opacity = alpha;
      if (material.opacity < 1) material.alpha_mode = AlphaMode::Blend;
    }
    return materials_[look] = builder_.add_material(material);
  }

  size_t bytes_;
  Archive archive_;
  ModelBuilder builder_;
  std::map<std::string, Part> parts_;
  three_mf::Object build_;
  std::vector<Placed> placed_;
  std::vector<std::vector<size_t>> inside_;  // for each of those, the ones that its components name
  std::map<const three_mf::Object*, size_t> indices_;
  std::map<Look, size_t> materials_;
  std::map<std::string, Texture> textures_;
};

}  // namespace

Model read_3mf(ByteView file, Companions& companions) { return Package(file, companions).read(); }

}  // namespace limn
