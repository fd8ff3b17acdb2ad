#include "load/meshes/drc.h"

#include "geometry/topology.h"
#include "image/srgb.h"
#include "load/budgets.h"
#include "load/draco_stream.h"
#include "load/meshes/model_builder.h"

namespace limn {
namespace {

using Attribute = draco::GeometryAttribute;

template <class Value>
std::vector<Value> values_of(const draco::PointCloud& points, Attribute::Type type) {
  const draco::PointAttribute* attribute = points.GetNamedAttribute(type);
  std::vector<Value> values(attribute == nullptr ? 0 : points.num_points(), Value(0));
  for (uint32_t point = 0; point < values.size(); ++point)
    attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(point)), int8_t(Value::length()),
                            &values[point].x);
  return values;
}

}  // namespace

Model read_drc(ByteView file, Companions& companions) {
  const auto points = decode_draco_stream(file, [&](size_t elements) { check_elements(elements, file.size()); });
  Mesh mesh;
  mesh.positions = values_of<vec3>(*points, Attribute::POSITION);
  if (mesh.positions.empty()) bad_input("it has no vertices");
  mesh.normals = values_of<vec3>(*points, Attribute::NORMAL);
  const std::vector<vec3> colors = values_of<vec3>(*points, Attribute::COLOR);
  const bool is_in_bytes = std::ranges::any_of(colors, [](const vec3& color) { return largest(color) > 2; });
  for (const vec3& color : colors) mesh.colors.emplace_back(srgb_to_linear(is_in_bytes ? color / 255.0F : color), 1);
  std::vector<vec2> uvs = values_of<vec2>(*points, Attribute::TEX_COORD);
  for (vec2& uv : uvs) uv.y = 1 - uv.y;
  if (!uvs.empty()) mesh.uvs.push_back(std::move(uvs));

  const auto* triangles = dynamic_cast<const draco::Mesh*>(points.get());
  for (uint32_t face = 0; triangles != nullptr && face < triangles->num_faces(); ++face) {
    const auto& corners = triangles->face(draco::FaceIndex(face));
    if (largest(mesh.faces.emplace_back(corners[0].value(), corners[1].value(), corners[2].value())) >=
        mesh.positions.size())
      bad_input("face {} uses a vertex that does not exist", face);
  }
  if (mesh.faces.empty()) assemble(mesh, PrimitiveMode::Points, counting(mesh.positions.size()));
  return ModelBuilder::of_mesh(std::move(mesh), dvec3(0), companions);
}

}  // namespace limn
