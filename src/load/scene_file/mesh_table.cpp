#include "geometry/normals.h"
#include "geometry/topology.h"
#include "load/scene_file/tables.h"

namespace limn::scene_file {
namespace {

/// A list of vectors, or all their numbers in one flat list.
template <class Value>
constexpr Custom<std::vector<Value>> vertex_list{
    [](Catalogue& catalogue) {
      const Type nested = list_of(Vector{Value::length(), {}}).type(catalogue);
      return Type{nested.words + ", or flat", any_of({nested, list_of(any_number).type(catalogue)}).schema};
    },
    [](Field field, Reading& reading, std::vector<Value>& values) {
      constexpr size_t width = Value::length();
      if (!field.item(0).is_number()) return list_of(Vector{width, {}}).read(field, reading, values);
      if (field.size() % width != 0)
        field.fail("a flat list needs {} numbers for each vertex, and this has {}", width, field.size());
      values.resize(field.size() / width);
      for (size_t i = 0; i < field.size(); ++i)
        any_number.read(field.item(i), reading, values[i / width][int(i % width)]);
    }};

constexpr Custom<std::vector<Field>> index_list{
    [](Catalogue&) -> Type {
      return {
          "list of whole numbers, or of lists of them",
          R"({"type":"array","items":{"type":["integer","array"],"minimum":0,"items":{"type":"integer","minimum":0}}})"};
    },
    [](Field field, Reading&, std::vector<Field>& indices) {
      for (const Field item : field.items()) {
        for (const Field index : item.is_list() ? item.items() : std::vector{item}) indices.push_back(index);
      }
    }};

constexpr Table<MorphTarget> morph_table{
    "morph", "A morph target. The object's `weights` say how much of each applies.",
    [](Properties& p, MorphTarget& target) {
      p("positions", target.positions, vertex_list<vec3>, "An offset for each vertex.");
      p.required();
      p("normals", target.normals, vertex_list<vec3>, "An offset for each normal. Default: as the moved surface asks.");
    }};

void check_length(Field field, size_t length, size_t vertices) {
  if (field && length != vertices) field.fail("it has {} entries, but there are {} positions", length, vertices);
}

void add_morph_normals(Mesh& mesh) {
  const std::vector<vec3> rest = mean_face_normals(mesh);
  for (MorphTarget& target : mesh.targets) {
    if (!target.normals.empty()) continue;
    Mesh moved;
    moved.faces = mesh.faces;
    std::ranges::transform(mesh.positions, target.positions, std::back_inserter(moved.positions), std::plus<>());
    std::ranges::transform(mean_face_normals(moved), rest, std::back_inserter(target.normals), std::minus<>());
  }
}

}  // namespace

void inline_mesh_properties(Properties& p, MeshRef& shape) {
  auto& mesh = p.keep(Mesh());
  auto& uvs = p.keep(std::vector<vec2>());
  std::vector<Field> index_fields;
  PrimitiveMode mode = PrimitiveMode::Triangles;
  p("positions", mesh.positions, vertex_list<vec3>, "The vertices.");
  p.required();
  p("indices", index_fields, index_list, "Vertex numbers, from 0. Default: all, in order.");
  p("mode", mode, Choice{"points|lines|lineLoop|lineStrip|triangles|triangleStrip|triangleFan"},
    "How they are joined.");
  p("normals", mesh.normals, vertex_list<vec3>,
    "Default: smooth, with creases sharper than 35 degrees. Lines and points without them are unlit.");
  p("colors", mesh.colors, list_of(Color()), "One for each vertex, with alpha if you like. Default: none.");
  p("uvs", uvs, vertex_list<vec2>, "Texture coordinates, with v down. Default: none.");
  p("morphs", mesh.targets, list_of(morph_table), "Default: none.");
  if (!p.done()) return;

  const size_t count = mesh.positions.size();
  check_length(p["normals"], mesh.normals.size(), count);
  check_length(p["colors"], mesh.colors.size(), count);
  check_length(p["uvs"], uvs.size(), count);
  for (size_t i = 0; i < mesh.targets.size(); ++i) {
    check_length(p["morphs"].item(i)["positions"], mesh.targets[i].positions.size(), count);
    check_length(p["morphs"].item(i)["normals"], mesh.targets[i].normals.size(), count);
  }
  std::vector<uint32_t> indices = p["indices"] ? std::vector<uint32_t>() : counting(count);
  for (const Field index : index_fields) indices.push_back(index.index(count, "positions"));
  const size_t per_face = mode == PrimitiveMode::Triangles ? 3 : (mode == PrimitiveMode::Lines ? 2 : 1);
  if (indices.size() % per_face != 0)
    p.object().fail("{} vertices do not make whole faces of {}", indices.size(), per_face);
  p.derive(shape, [&, mode, indices = std::move(indices), table = p.object()] {
    Mesh made = mesh;
    if (!uvs.empty()) made.uvs = {uvs};
    assemble(made, mode, indices);
    if (made.normals.empty()) add_normals(made);
    if (made.topology == Topology::Triangles) add_morph_normals(made);
    shape = table.blame([&] { return seal(std::move(made)); });
  });
}

}  // namespace limn::scene_file
