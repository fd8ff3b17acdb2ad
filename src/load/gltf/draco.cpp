#include "load/gltf/draco.h"

#include <cstring>

#include "load/draco_stream.h"

namespace limn::gltf {

void decode_draco(Field extension, const tinygltf::Primitive& primitive, Container& container, Accessors& accessors) {
  const ByteView bytes =
      container.view(extension.required("bufferView").index(container.root()["bufferViews"].size(), "bufferViews"));
  const auto decoded =
      extension.blame([&] { return decode_draco_stream(bytes, [&](size_t elements) { container.expect(elements); }); });
  const draco::PointCloud& points = *decoded;

  const auto* mesh = dynamic_cast<const draco::Mesh*>(&points);
  if (mesh != nullptr && primitive.indices >= 0) {
    if (accessors.width(primitive.indices) != 1) extension.fail("the accessor for its indices is not SCALAR");
    Bytes data(size_t(mesh->num_faces()) * sizeof(uvec3));
    for (uint32_t face = 0; face < mesh->num_faces(); ++face) {
      const auto& corners = mesh->face(draco::FaceIndex(face));
      const uvec3 triangle(corners[0].value(), corners[1].value(), corners[2].value());
      std::memcpy(&data[face * sizeof triangle], &triangle, sizeof triangle);
    }
    accessors.substitute(primitive.indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, size_t(mesh->num_faces()) * 3,
                         std::move(data));
  }
  for (const auto& [name, id] : extension.required("attributes").members()) {
    const auto slot = primitive.attributes.find(std::string(name));
    if (slot == primitive.attributes.end()) continue;
    const draco::PointAttribute* attribute = points.GetAttributeByUniqueId(id.integer(0, INT32_MAX));
    if (attribute == nullptr) id.fail("the Draco data has no such attribute");
    const int index = slot->second;
    const size_t width = accessors.width(index);
    with_component_type(accessors.component_type(index), [&]<class Stored>(Stored) {
      Bytes data(points.num_points() * width * sizeof(Stored));
      auto* out = reinterpret_cast<Stored*>(data.data());
      for (draco::PointIndex point(0); point < points.num_points(); ++point, out += width) {
        attribute->ConvertValue(attribute->mapped_index(point), int8_t(width), out);
      }
      accessors.substitute(index, accessors.component_type(index), points.num_points(), std::move(data));
    });
  }
}

}  // namespace limn::gltf
