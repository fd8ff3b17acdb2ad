#include "load/draco_stream.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "base/error.h"

namespace limn {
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

std::unique_ptr<draco::PointCloud> decode_draco_stream(ByteView bytes, const std::function<void(size_t)>& admit) {
  draco::DecoderBuffer buffer;
  buffer.Init(as_text(bytes).data(), bytes.size());
  admit(promised_elements(buffer));
  auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
  if (!decoded.ok()) bad_input("the Draco data is damaged: {}", decoded.status().error_msg());
  return std::move(decoded).value();
}

}  // namespace limn
