#include "load/gltf/container.h"

#include <meshoptimizer.h>

#include <cstring>

#include "base/caps.h"
#include "base/text.h"

namespace tinygltf {
std::string base64_decode(const std::string& text);  // exported, but declared only in the implementation
}

namespace limn::gltf {
namespace {

constexpr int64_t most_bytes = int64_t{1} << 40;

struct Chunks {
  ByteView json;
  std::optional<ByteView> binary;
};

Chunks split_glb(ByteView file) {
  const auto word = [&](size_t at) {
    uint32_t value = 0;
    if (at + sizeof value > file.size()) bad_input("the GLB file is cut short at byte {}", file.size());
    std::memcpy(&value, &file[at], sizeof value);
    return size_t(value);
  };
  if (word(4) != 2)
    bad_input("this is GLB version {}, and limn reads version 2; convert it with gltf-pipeline", word(4));
  if (word(8) > file.size()) bad_input("the GLB file is cut short: it has {} of {} bytes", file.size(), word(8));
  const size_t end = word(8);
  Chunks chunks;
  for (size_t at = 12; at + 8 <= end; at += 8 + word(at)) {
    if (word(at) > end - at - 8) bad_input("the GLB chunk at byte {} runs past the end of the file", at);
    const std::string_view type = as_text(file.subspan(at + 4, 4));
    if (at == 12 && type == "JSON") chunks.json = file.subspan(at + 8, word(at));
    if (!chunks.binary && type.starts_with("BIN")) chunks.binary = file.subspan(at + 8, word(at));
  }
  if (chunks.json.empty()) bad_input("the GLB file does not start with a JSON chunk");
  return chunks;
}

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const bool escape = uri[i] == '%' && i + 2 < uri.size() &&
                        std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
    text += escape ? char(byte) : uri[i];
    if (escape) i += 2;
  }
  return text;
}

}  // namespace

std::vector<std::string> uris_in(ByteView start) {
  constexpr size_t glb_header = 20;
  std::string_view json = as_text(start);
  if (json.starts_with("glTF")) json.remove_prefix(std::min(glb_header, json.size()));
  std::vector<std::string> names;
  if (json.find("\"uri\"") == std::string_view::npos) return names;
  each_string(json, [&](const std::string& key, const std::string& value) {
    if (key == "uri" && !value.starts_with("data:")) names.insert(names.end(), {value, percent_decoded(value)});
  });
  return names;
}

Container::Container(ByteView file, Companions& companions) : companions_(companions), bytes_read_(file.size()) {
  Chunks chunks{file, {}};
  if (as_text(file).starts_with("glTF")) chunks = within(companions.model(), [&] { return split_glb(file); });
  if (as_text(file).starts_with("version https://git-lfs")) {
    bad_input("{}: this is a Git LFS pointer, not the model; run `git lfs pull`", companions.model().string());
  }
  binary_chunk_ = chunks.binary;
  document_ = std::make_unique<Document>(std::string(as_text(chunks.json)), companions.model());
}

std::optional<Bytes> Container::read_uri(Field uri) {
  const std::string& text = uri.text();
  if (text.starts_with("data:")) {
    const size_t marker = text.find(";base64,");
    if (marker == std::string::npos) uri.fail("the data URI is not base64");
    const std::string bytes = tinygltf::base64_decode(text.substr(marker + 8));
    return Bytes(bytes.begin(), bytes.end());
  }
  return uri.blame([&] {
    // Some exporters do not escape their URIs, so a name with a percent sign may be meant as it stands.
    const std::string decoded = percent_decoded(text);
    const bool literal = decoded != text && !companions_.find(decoded) && companions_.find(text);
    return companions_.read(literal ? text : decoded);
  });
}

ByteView Container::buffer(int index) {
  const Field buffer = root()["buffers"].item(index);
  const auto length = size_t(buffer.required("byteLength").integer(0, most_bytes));
  ByteView bytes;
  if (!buffer["uri"] && index == 0 && binary_chunk_) {
    bytes = *binary_chunk_;
  } else {
    if (!buffers_.contains(index)) {
      std::optional<Bytes> read = read_uri(buffer.required("uri"));
      if (!read)
        buffer["uri"].fail("{} is missing, and it holds geometry that cannot be left out", buffer["uri"].dump());
      bytes_read_ += read->size();
      buffers_[index] = std::move(*read);
    }
    bytes = buffers_[index];
  }
  if (bytes.size() < length) buffer.fail("the buffer is cut short: it has {} of {} bytes", bytes.size(), length);
  return bytes.first(length);
}

ByteView Container::slice(Field range) {
  const ByteView bytes = buffer(range.required("buffer").index(root()["buffers"].size(), "buffers"));
  const size_t offset = range["byteOffset"] ? range["byteOffset"].integer(0, most_bytes) : 0;
  const size_t length = range.required("byteLength").integer(0, most_bytes);
  if (offset + length > bytes.size())
    range.fail("bytes {} to {} lie past the end of a buffer of {}", offset, offset + length, bytes.size());
  return bytes.subspan(offset, length);
}

Bytes Container::decode_meshopt(Field compression) {
  const ByteView source = slice(compression);
  const size_t count = compression.required("count").integer(1, limits::mesh_elements);
  const size_t stride = compression.required("byteStride").integer(2, 256);
  const std::string& mode = compression.required("mode").text();
  const std::string filter = compression["filter"].text_or("NONE");
  // meshoptimizer asserts all of this.
  const bool attributes = mode == "ATTRIBUTES" && stride % 4 == 0;
  const bool indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
  const bool filters =
      filter == "NONE" || (attributes && (filter == "EXPONENTIAL" || (filter == "OCTAHEDRAL" && stride <= 8) ||
                                          (filter == "QUATERNION" && stride == 8)));
  if (!(attributes || indices) || !filters)
    compression.fail("mode {} and filter {} do not suit {} elements of {} bytes", mode, filter, count, stride);
  if (count * stride > source.size() * limits::expansion)
    compression.fail("{} bytes cannot hold {} elements", source.size(), count);
  spend(compression, count);

  Bytes bytes(count * stride);
  int (*decode)(void*, size_t, size_t, const uint8_t*, size_t) = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0)
    compression.fail("the compressed data is damaged");
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

ByteView Container::view(int index) {
  const Field view = root()["bufferViews"].item(index);
  const Field compression = view.path("extensions/EXT_meshopt_compression");
  if (!compression) return slice(view);
  if (!decoded_views_.contains(index)) decoded_views_[index] = decode_meshopt(compression);
  return decoded_views_[index];
}

void Container::spend(Field asker, size_t elements) {
  expect(asker, elements);
  spent_ += elements;
}

void Container::expect(Field asker, size_t elements) const {
  constexpr size_t always_allowed = 4'000'000;
  constexpr size_t elements_a_byte = 256;  // Draco packs a regular grid at some dozens
  const size_t total = spent_ + elements;
  if (total > always_allowed + bytes_read_ * elements_a_byte || total > 4 * limits::mesh_elements) {
    asker.fail("the file asks for {} elements, which is too many for its {} bytes", total, bytes_read_);
  }
}

}  // namespace limn::gltf
