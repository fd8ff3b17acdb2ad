#include "load/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>

namespace limn::gltf {
namespace {

/// How many points and corners the stream says that it has, which Draco allocates before it reads any. The layout is
/// that of the Draco Bitstream Specification; a stream that is damaged is left for Draco to refuse.
size_t promised_elements(draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return 0;
  const int version = header.version_major * 10 + header.version_minor;
  draco::GeometryMetadata metadata;
  const bool has_metadata = version >= 13 && (header.flags & METADATA_FLAG_MASK) != 0;
  if (has_metadata && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) return 0;
  const auto count = [&](bool is_varint) {
    uint32_t value = 0;
    is_varint ? draco::DecodeVarint(&value, &buffer) : buffer.Decode(&value);
    return size_t(value);
  };
  if (header.encoder_type == draco::POINT_CLOUD) return count(false);
  if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
    const size_t faces = count(version >= 22);
    return 3 * faces + count(version >= 22);
  }
  uint8_t traversal = 0;
  buffer.Decode(&traversal);
  const size_t added_points = version < 22 ? count(version >= 20) : 0;
  const size_t points = count(version >= 20);
  return added_points + points + 3 * count(version >= 20);
}

}  // namespace

void decode_draco(Field extension, const tinygltf::Primitive& primitive, Container& container, Accessors& accessors) {
  const ByteView bytes =
      container.view(extension.required("bufferView").index(container.root()["bufferViews"].size(), "bufferViews"));
  draco::DecoderBuffer buffer;
  buffer.Init(as_text(bytes).data(), bytes.size());
  container.expect(extension, promised_elements(buffer));
  auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
  if (!decoded.ok()) extension.fail("the Draco data is damaged: {}", decoded.status().error_msg());
  const draco::PointCloud& points = *decoded.value();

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
