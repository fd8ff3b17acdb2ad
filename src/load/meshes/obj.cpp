#include "load/meshes/obj.h"

#include "base/text.h"
#include "image/srgb.h"
#include "load/meshes/model_builder.h"
#include "load/meshes/mtl.h"
#include "load/meshes/obj_faces.h"
#include "load/meshes/statements.h"

namespace limn {
namespace {

using obj::Corner;
using obj::Faces;

class ObjReader {
 public:
  explicit ObjReader(Companions& companions) : companions_(companions), library_(companions), builder_(companions) {}

  Model read(ByteView file) {
    each_statement(file, [&](Statement& statement) { read(statement); });
    const size_t count = vertices_.positions.size();
    if (count == 0) bad_input("it has no vertices");
    for (vec4& color : vertices_.colors)
      color = vec4(srgb_to_linear(vec3(color) / (counts_colors_in_bytes_ ? 255.0F : 1.0F)), 1);
    if (!vertices_.colors.empty()) vertices_.colors.resize(count, vec4(1));
    for (int32_t i = 0; !has_faces_ && size_t(i) < count; ++i) {
      run(Topology::Points).corners.push_back({.position = i, .normal = vertices_.normals.size() == count ? i : -1});
      run(Topology::Points).sizes.push_back(1);
    }
    add_meshes();
    return builder_.finish();
  }

 private:
  void read(Statement& statement) {
    const std::string_view keyword = statement.keyword();
    if (keyword == "v") return read_vertex(statement);
    if (keyword == "f" || keyword == "l" || keyword == "p") return read_face(statement);
    if (keyword == "vn")
      return vertices_.normals.push_back(vec3{statement.number(), statement.number(), statement.number()});
    if (keyword == "vt")
      return vertices_.uvs.push_back(vec2{statement.number(), 1 - statement.maybe_number().value_or(0)});
    if (keyword == "mtllib" && !statement.name().empty()) library_.add(std::string(statement.name()));
    if (keyword == "usemtl") material_ = statement.name();
    if (keyword == "o" || keyword == "g") node_name_ = statement.name();
    current_ = {};
  }

  void read_vertex(Statement& statement) {
    dvec3 position{statement.number(), statement.number(), statement.number()};
    const std::optional<double> fourth = statement.maybe_number();
    const std::optional<double> fifth = statement.maybe_number();
    if (fourth && !fifth && *fourth != 0) position /= *fourth;
    vertices_.positions.push_back(origin_.local(position));
    if (fourth && fifth) {
      vertices_.colors.resize(vertices_.positions.size(), vec4(1));
      const vec3 color(*fourth, *fifth, statement.number());
      counts_colors_in_bytes_ |= largest(color) > 2;
      vertices_.colors.back() = vec4(color, 1);
    }
  }

  /// A negative index counts back from the `count` that have been read.
  static int32_t read_index(std::string_view& text, size_t count) {
    const char* const last = text.data() + text.size();
    if (text.empty() || text[0] == '/') {
      text.remove_prefix(text.empty() ? 0 : 1);
      return -1;
    }
    int32_t index = 0;
    const char* end = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), last, index).ptr;
    if (index == 0 || -int64_t(index) > int64_t(count) || (end != last && *end != '/'))
      bad_input("\"{}\" is not the number of a vertex", text.substr(0, std::min<size_t>(text.find('/'), 40)));
    text = {end == last ? end : end + 1, last};
    return index > 0 ? index - 1 : int32_t(count) + index;
  }

  void read_face(Statement& statement) {
    corners_.clear();
    for (std::string_view word = statement.word(); !word.empty(); word = statement.word()) {
      corners_.push_back({read_index(word, vertices_.positions.size()), read_index(word, vertices_.uvs.size()),
                          read_index(word, vertices_.normals.size())});
    }
    const size_t most = statement.keyword() == "p" ? 1 : (statement.keyword() == "l" ? 2 : corners_.size());
    const size_t size = std::min(corners_.size(), most);
    for (size_t first = 0; size > 0 && first + size <= corners_.size(); ++first) {
      Faces& faces = run(Topology(3 - std::min<size_t>(size, 3)));
      faces.corners.insert(faces.corners.end(), &corners_[first], &corners_[first] + size);
      faces.sizes.push_back(uint32_t(size));
      has_faces_ = true;
    }
  }

  Faces& run(Topology topology) {
    Faces*& current = current_[size_t(topology)];
    if (current != nullptr) return *current;
    const auto [node, is_new] = nodes_.try_emplace(node_name_);
    if (is_new) node->second = builder_.add_node(0, node_name_);
    return *(current = &runs_[{node->second, material_, topology}]);
  }

  Material material_named(const std::string& name) {
    if (std::optional<Material> defined = library_.material(name)) return *defined;
    constexpr size_t most_warnings = 10;
    if (library_.is_complete() && ++undefined_ <= most_warnings)
      companions_.warn(fmt::format("no MTL file defines the material \"{}\", so it is drawn grey", name));
    ClassicMaterial grey;
    grey.name = name;
    grey.diffuse = vec3(0.6F);
    return to_material(grey);
  }

  size_t material_index(const std::string& name, const Mesh& mesh, bool is_one_sided) {
    const bool means_none = name.empty() || name == "None" || name == "(null)";  // as Blender writes it
    if (const auto known = materials_.find({name, is_one_sided}); known != materials_.end()) return known->second;
    if (!is_one_sided && means_none && !library_.material(name)) return builder_.default_material(mesh);
    if (!is_one_sided) return materials_[{name, false}] = builder_.add_material(material_named(name));
    const size_t two_sided = material_index(name, mesh, false);
    Material material = builder_.model.rest.materials[two_sided];
    material.cull = Cull::Back;
    return materials_[{name, true}] = builder_.add_material(material);
  }

  void add_meshes() {
    obj::Indexer indexer(vertices_);
    std::vector<Faces*> lists;
    std::set<std::string> names;
    for (auto& [key, faces] : runs_) {
      indexer.check(*lists.emplace_back(&faces));
      names.insert(std::get<std::string>(key));
    }
    // A sheet with a look for each side is written as two faces. Each is then drawn from its front only.
    const bool sides_may_differ = names.size() > 1 || !vertices_.uvs.empty() || !vertices_.colors.empty();
    std::vector<Faces> twins =
        sides_may_differ ? obj::take_twins(lists, vertices_.positions) : std::vector<Faces>(lists.size());
    std::map<int, std::vector<Primitive>> primitives;
    auto own_twins = twins.begin();
    for (auto& [key, faces] : runs_) {
      const auto& [node, name, topology] = key;
      for (Faces* part : {&faces, &*own_twins++}) {
        if (part->sizes.empty()) continue;
        Mesh mesh = indexer.mesh_of(std::exchange(*part, {}), topology);
        const size_t material = material_index(name, mesh, part != &faces);
        primitives[node].push_back(builder_.primitive(std::move(mesh), material, origin_.get()));
      }
    }
    for (auto& [node, list] : primitives) builder_.set_mesh(node, std::move(list));
  }

  Companions& companions_;
  MaterialLibrary library_;
  ModelBuilder builder_;
  obj::Vertices vertices_;
  LocalOrigin origin_;
  std::vector<Corner> corners_;  // of the statement that is being read
  bool has_faces_ = false;
  bool counts_colors_in_bytes_ = false;
  std::string node_name_ = "defaultobject";
  std::string material_;
  std::array<Faces*, 3> current_{};  // by topology
  std::map<std::tuple<int, std::string, Topology>, Faces> runs_;
  std::map<std::string, int> nodes_;
  std::map<std::pair<std::string, bool>, size_t> materials_;  // by name, and whether it is one-sided
  size_t undefined_ = 0;
};

}  // namespace

Model read_obj(ByteView file, Companions& companions) { return ObjReader(companions).read(file); }

std::vector<std::string> names_in_obj(ByteView file, Companions& companions) {
  MaterialLibrary library(companions);
  const std::string_view text = as_text(file);
  for (size_t at = text.find("mtllib"); at != std::string_view::npos; at = text.find("mtllib", at + 1)) try {
      const std::string_view rest = text.substr(at, 4096);
      library.add(std::string(Statement(rest.substr(0, rest.find_first_of("\r\n"))).name()));
    } catch (const Error&) {  // the others still count
    }
  return library.named_files();
}

}  // namespace limn
