#include "load/meshes/obj.h"

#include <numeric>

#include "base/text.h"
#include "geometry/polygon.h"
#include "image/srgb.h"
#include "load/meshes/mtl.h"
#include "load/meshes/statements.h"

namespace limn {
namespace {

/// Indices from 0, or -1 for none.
struct Corner {
  int32_t position = -1;
  int32_t uv = -1;
  int32_t normal = -1;
};

/// The faces that share a node, a material and a topology.
struct Run {
  std::vector<Corner> corners;
  std::vector<uint32_t> sizes;  // how many corners each face has
};

class ObjReader {
 public:
  explicit ObjReader(Companions& companions) : companions_(companions), library_(companions) {
    model_.rest.nodes.emplace_back();
  }

  Model read(ByteView file) {
    each_statement(file, [&](Statement& statement) { read(statement); });
    if (positions_.empty()) bad_input("it has no vertices");
    for (int32_t i = 0; !has_faces_ && size_t(i) < positions_.size(); ++i) {
      run(Topology::Points).corners.push_back({i, -1, normals_.size() == positions_.size() ? i : -1});
      run(Topology::Points).sizes.push_back(1);
    }
    model_.meshes.resize(model_.rest.nodes.size());
    for (auto& [key, faces] : runs_) {
      const auto& [node, material, topology] = key;
      const size_t index = material_index(material);
      model_.meshes[node].push_back(
          finish_primitive(make_mesh(std::exchange(faces, {}), topology), index, model_.rest.materials));
      model_.rest.nodes[node].mesh = node;
    }
    for (int node = 0; size_t(node) < model_.rest.nodes.size(); ++node) model_.order.push_back(node);
    return std::move(model_);
  }

 private:
  void read(Statement& statement) {
    const std::string_view keyword = statement.keyword();
    if (keyword == "v") return read_vertex(statement);
    if (keyword == "f" || keyword == "l" || keyword == "p") return read_face(statement);
    if (keyword == "vn") return normals_.push_back(vec3{statement.number(), statement.number(), statement.number()});
    if (keyword == "vt") return uvs_.push_back(vec2{statement.number(), 1 - statement.maybe_number().value_or(0)});
    if (keyword == "mtllib" && !statement.name().empty()) library_.add(std::string(statement.name()));
    if (keyword == "usemtl") material_ = statement.name();
    if (keyword == "o" || keyword == "g") node_name_ = statement.name();
    current_ = {};
  }

  void read_vertex(Statement& statement) {
    positions_.push_back(vec3{statement.number(), statement.number(), statement.number()});
    const std::optional<double> fourth = statement.maybe_number();
    const std::optional<double> fifth = statement.maybe_number();
    if (fourth && fifth) {
      colors_.resize(positions_.size(), vec4(1));
      colors_.back() = vec4(srgb_to_linear(vec3(*fourth, *fifth, statement.number())), 1);
    } else if (fourth && *fourth != 0) {
      positions_.back() /= *fourth;
    }
  }

  /// A negative index counts back from the `count` that have been read.
  static int32_t read_index(std::string_view& text, size_t count) {
    const std::string_view digits = text.substr(0, text.find('/'));
    text.remove_prefix(std::min(digits.size() + 1, text.size()));
    if (digits.empty()) return -1;
    const int32_t index = parse_number<int32_t>(digits.substr(digits[0] == '+' ? 1 : 0)).value_or(0);
    if (index == 0 || -int64_t(index) > int64_t(count))
      bad_input("\"{}\" is not the number of a vertex", digits.substr(0, 40));
    return index > 0 ? index - 1 : int32_t(count) + index;
  }

  void read_face(Statement& statement) {
    corners_.clear();
    for (std::string_view word = statement.word(); !word.empty(); word = statement.word()) {
      corners_.push_back(
          {read_index(word, positions_.size()), read_index(word, uvs_.size()), read_index(word, normals_.size())});
    }
    const size_t most = statement.keyword() == "p" ? 1 : (statement.keyword() == "l" ? 2 : corners_.size());
    const size_t size = std::min(corners_.size(), most);
    for (size_t first = 0; size > 0 && first + size <= corners_.size(); ++first) {
      Run& faces = run(Topology(3 - std::min<size_t>(size, 3)));
      faces.corners.insert(faces.corners.end(), &corners_[first], &corners_[first] + size);
      faces.sizes.push_back(uint32_t(size));
      has_faces_ = true;
    }
  }

  Run& run(Topology topology) {
    Run*& current = current_[size_t(topology)];
    if (current != nullptr) return *current;
    std::vector<Node>& nodes = model_.rest.nodes;
    const auto [node, is_new] = nodes_.try_emplace(node_name_, int(nodes.size()));
    if (is_new) {
      nodes.emplace_back().name = node_name_;
      nodes.back().parent = 0;
    }
    return *(current = &runs_[{node->second, material_, topology}]);
  }

  size_t material_index(const std::string& name) {
    std::vector<Material>& materials = model_.rest.materials;
    const auto [known, is_new] = materials_.try_emplace(name, materials.size());
    if (!is_new) return known->second;
    const std::optional<Material> defined = library_.material(name);
    materials.push_back(defined.value_or(default_import_material()));
    const bool means_none = name.empty() || name == "None" || name == "(null)";  // as Blender writes it
    if (defined || means_none) return known->second;
    materials.back() = to_material({.name = name, .diffuse = vec3(0.6F)});
    constexpr size_t most_warnings = 10;
    if (library_.is_complete() && ++undefined_ <= most_warnings) {
      companions_.warn(fmt::format("no MTL file defines the material \"{}\", so it is drawn grey", name));
    }
    return known->second;
  }

  template <class Value>
  static std::vector<Value> gathered(const Run& faces, int32_t Corner::*index, const std::vector<Value>& values,
                                     const char* what) {
    std::vector<Value> result;
    if (values.empty() || std::ranges::count(faces.corners, -1, index) == ptrdiff_t(faces.corners.size()))
      return result;
    result.reserve(faces.corners.size());
    for (const Corner& corner : faces.corners) {
      if (corner.*index >= int64_t(values.size()))
        bad_input("a face uses {} {}, but there are {}", what, int64_t{corner.*index} + 1, values.size());
      result.push_back(corner.*index < 0 ? Value(0) : values[corner.*index]);
    }
    return result;
  }

  Mesh make_mesh(const Run& faces, Topology topology) {
    if (std::ranges::count(faces.corners, -1, &Corner::position) > 0) bad_input("a corner of a face names no vertex");
    if (!colors_.empty()) colors_.resize(positions_.size(), vec4(1));
    Mesh mesh;
    mesh.topology = topology;
    mesh.positions = gathered(faces, &Corner::position, positions_, "vertex");
    mesh.colors = gathered(faces, &Corner::position, colors_, "vertex");
    mesh.normals = gathered(faces, &Corner::normal, normals_, "normal");
    if (std::vector<vec2> uvs = gathered(faces, &Corner::uv, uvs_, "texture vertex"); !uvs.empty())
      mesh.uvs.push_back(std::move(uvs));
    std::vector<uint32_t> corners;
    uint32_t first = 0;
    for (const uint32_t size : faces.sizes) {
      corners.resize(size);
      std::iota(corners.begin(), corners.end(), std::exchange(first, first + size));
      if (size > 3) {
        add_polygon_face(mesh, corners);
      } else {
        mesh.faces.emplace_back(corners[0], corners[size / 2], corners.back());
      }
    }
    return mesh;
  }

  Companions& companions_;
  MaterialLibrary library_;
  Model model_;
  std::vector<vec3> positions_;
  std::vector<vec4> colors_;
  std::vector<vec3> normals_;
  std::vector<vec2> uvs_;
  std::vector<Corner> corners_;  // of the statement that is being read
  bool has_faces_ = false;
  std::string node_name_ = "defaultobject";
  std::string material_;
  std::array<Run*, 3> current_{};  // by topology
  std::map<std::tuple<int, std::string, Topology>, Run> runs_;
  std::map<std::string, int> nodes_;
  std::map<std::string, size_t> materials_;
  size_t undefined_ = 0;
};

}  // namespace

Model read_obj(ByteView file, Companions& companions) {
  if (trimmed(as_text(file)).empty()) bad_input("the file is empty");
  return ObjReader(companions).read(file);
}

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
