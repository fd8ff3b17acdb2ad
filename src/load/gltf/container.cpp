#include "load/gltf/container.h"

#include <cstring>

#include "base/caps.h"
#include "base/text.h"
#include "load/budgets.h"
#include "load/gltf/meshopt.h"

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
  binary_chunk_ = chunks.binary;
  document_ = std::make_unique<Document>(std::string(as_text(chunks.json)), companions.model());
  if (const std::optional<std::string> first = document_->drop_nulls())
    companions.warn(fmt::format("{} is null, which glTF does not allow, so it is left out", *first));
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

ByteView Container::view(int index) {
  const Field view = root()["bufferViews"].item(index);
  const Field ratified = view.path("extensions/KHR_meshopt_compression");
  const Field compression = ratified ? ratified : view.path("extensions/EXT_meshopt_compression");
  if (!compression) return slice(view);
  if (!decoded_views_.contains(index)) {
    const ByteView source = slice(compression);
    spend(compression, compression.required("count").integer(1, limits::mesh_elements));
    decoded_views_[index] = decode_meshopt(compression, source);
  }
  return decoded_views_[index];
}

void Container::spend(Field asker, size_t elements) {
  asker.blame([&] { expect(elements); });
  spent_ += elements;
}

void Container::expect(size_t elements) const { check_elements(spent_ + elements, bytes_read_); }

}  // namespace limn::gltf
