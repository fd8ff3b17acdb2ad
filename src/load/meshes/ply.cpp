#include "load/meshes/ply.h"

#include <set>

#include "geometry/topology.h"
#include "image/srgb.h"
#include "load/meshes/classic_material.h"
#include "load/meshes/model_builder.h"
#include "load/meshes/ply_records.h"

namespace limn {
namespace {

using ply::Element;
using ply::Record;

/// Where an element keeps three numbers that belong together.
struct Triple {
  ivec3 indices;

  explicit operator bool() const { return smallest(indices) >= 0; }
  [[nodiscard]] dvec3 of(const Record& record) const {
    return {record.numbers[indices.x], record.numbers[indices.y], record.numbers[indices.z]};
  }
};

class ColorColumns {
 public:
  explicit ColorColumns(const Element& element)
      : channels_{{element.find({"red", "diffuse_red", "r"}), element.find({"green", "diffuse_green", "g"}),
                   element.find({"blue", "diffuse_blue", "b"})}},
        type_(channels_ ? element.properties[channels_.indices.x].type : ply::Type::Uint8) {}

  explicit operator bool() const { return bool(channels_); }
  [[nodiscard]] vec4 of(const Record& record) const {
    const vec3 color = channels_.of(record);
    if (type_ == ply::Type::Uint16) return {srgb_to_linear(color / 65535.0F), 1};
    const bool is_fraction = type_ >= ply::Type::Float32 && largest(color) < 1.5F;
    return {srgb_to_linear(is_fraction ? color : color / 255.0F), 1};
  }

 private:
  Triple channels_;
  ply::Type type_;
};

class PlyReader {
 public:
  PlyReader(ByteView file, Companions& companions) : reader_(file), companions_(companions), builder_(companions) {}

  Model read() {
    for (const Element& element : reader_.elements()) {
      if (element.find({"f_dc_0", "rot_0", "packed_rotation"}) >= 0)
        bad_input("it holds Gaussian splats, which limn cannot draw; make a mesh of them first");
    }
    std::set<std::string> seen;
    for (const Element& element : reader_.elements()) {
      if (!seen.insert(element.name).second) bad_input("the PLY header has two elements named \"{}\"", element.name);
      read_element(element);
    }
    if (!edges_.empty() && shared_.faces.empty() && by_texture_.empty())
      assemble(shared_, PrimitiveMode::Lines, edges_);
    if (shared_.faces.empty() && by_texture_.empty())
      assemble(shared_, PrimitiveMode::Points, counting(shared_.positions.size()));
    std::vector<Primitive> primitives;
    for (auto& [texture, mesh] : by_texture_) primitives.push_back(finish(std::move(mesh), texture));
    if (by_texture_.empty()) primitives.push_back(finish(std::move(shared_), 0));
    builder_.set_mesh(0, std::move(primitives));
    return builder_.finish();
  }

 private:
  void read_element(const Element& element) {
    const int corners = element.find({"vertex_indices", "vertex_index"}, true);
    const ivec2 ends(element.find({"vertex1"}), element.find({"vertex2"}));
    if (element.name == "vertex") return read_vertices(element);
    if (element.name == "face" && corners >= 0) return read_faces(element, corners);
    if (element.name == "face" && element.count > 0) bad_input("its faces have no list named vertex_indices");
    reader_.read(element, [&](const Record& record) {
      if (element.name == "tristrips" && corners >= 0) add_strips(record.lists[corners]);
      if (element.name == "edge" && ends.x >= 0 && ends.y >= 0)
        edges_.insert(edges_.end(), {vertex(record.numbers[ends.x]), vertex(record.numbers[ends.y])});
    });
  }

  void read_vertices(const Element& element) {
    const Triple position{{element.find({"x"}), element.find({"y"}), element.find({"z"})}};
    const Triple normal{{element.find({"nx"}), element.find({"ny"}), element.find({"nz"})}};
    const ivec2 uv(element.find({"s", "u", "texture_u", "texture_s"}),
                   element.find({"t", "v", "texture_v", "texture_t"}));
    const ColorColumns color(element);
    if (!position) bad_input("its vertices lack x, y or z");
    shared_.positions.reserve(reader_.likely_count(element));
    shared_.uvs.resize(uv.x >= 0 && uv.y >= 0 ? 1 : 0);
    reader_.read(element, [&](const Record& record) {
      shared_.positions.push_back(origin_.local(position.of(record)));
      if (normal) shared_.normals.emplace_back(normal.of(record));
      if (color) shared_.colors.push_back(color.of(record));
      if (!shared_.uvs.empty()) shared_.uvs[0].emplace_back(record.numbers[uv.x], 1 - record.numbers[uv.y]);
    });
  }

  [[nodiscard]] uint32_t vertex(double index) const {
    if (!(index >= 0 && index < double(shared_.positions.size())))
      bad_input("it uses vertex {}, but there are {}", index, shared_.positions.size());
    return uint32_t(index);
  }

  void read_faces(const Element& element, int list) {
    const int uvs = element.find({"texcoord"}, true);
    const int texture = element.find({"texnumber"});
    const ColorColumns color(element);
    std::vector<uint32_t> corners;
    shared_.faces.reserve(reader_.likely_count(element));
    reader_.read(element, [&](const Record& record) {
      corners.clear();
      for (const double index : record.lists[list]) corners.push_back(vertex(index));
      if (corners.size() < 3) return;
      if (uvs < 0 && !color) return add_face(shared_, corners);
      // What a face says of its corners needs vertices of its own.
      const double number = texture < 0 ? 0 : record.numbers[texture];
      Mesh& mesh =
          by_texture_[number >= 0 && number < double(reader_.texture_files().size()) ? size_t(number) : SIZE_MAX];
      mesh.uvs.resize(uvs >= 0 ? 1 : shared_.uvs.size());
      for (size_t i = 0; i < corners.size(); ++i) {
        const uint32_t source = std::exchange(corners[i], uint32_t(mesh.positions.size()));
        mesh.positions.push_back(shared_.positions[source]);
        if (!shared_.normals.empty()) mesh.normals.push_back(shared_.normals[source]);
        if (color || !shared_.colors.empty()) mesh.colors.push_back(color ? color.of(record) : shared_.colors[source]);
        if (!mesh.uvs.empty())
          mesh.uvs[0].push_back(uvs >= 0 ? corner_uv(record.lists[uvs], i) : shared_.uvs[0][source]);
      }
      add_face(mesh, corners);
    });
  }

  static vec2 corner_uv(const std::vector<double>& list, size_t corner) {
    return 2 * corner + 1 < list.size() ? vec2(list[2 * corner], 1 - list[2 * corner + 1]) : vec2(0);
  }

  /// An index of -1 starts another strip.
  void add_strips(const std::vector<double>& indices) {
    for (size_t i = 0, length = 0; i < indices.size(); ++i) {
      length = indices[i] < 0 ? 0 : length + 1;
      if (length < 3) continue;
      const size_t swap = length % 2 == 0 ? 1 : 0;
      shared_.faces.emplace_back(vertex(indices[i - 2 + swap]), vertex(indices[i - 1 - swap]), vertex(indices[i]));
    }
  }

  Primitive finish(Mesh mesh, size_t texture) {
    const std::vector<std::string>& names = reader_.texture_files();
    std::optional<Bytes> image =
        texture < names.size() && !mesh.uvs.empty() ? companions_.read(names[texture]) : std::nullopt;
    size_t material = 0;
    if (image) {
      ClassicMaterial classic;
      classic.name = names[texture];
      classic.color_map.texture = texture_from_file(std::move(*image), names[texture]);
      material = builder_.add_material(to_material(classic));
      mesh.colors.clear();  // scanners write both, each with the whole colour
    } else {
      material = builder_.default_material(mesh);
    }
    return builder_.primitive(std::move(mesh), material, origin_.get());
  }

  ply::Reader reader_;
  Companions& companions_;
  ModelBuilder builder_;
  LocalOrigin origin_;
  Mesh shared_;  // the file's vertices, and the faces that use them as they are
  std::map<size_t, Mesh> by_texture_;
  std::vector<uint32_t> edges_;
};

}  // namespace

Model read_ply(ByteView file, Companions& companions) { return PlyReader(file, companions).read(); }

}  // namespace limn
