#pragma once

#include <map>

#include "load/companions.h"
#include "load/json.h"

namespace limn::gltf {

/// The names of files that the JSON's URIs may mean, used or not. `start` may be a GLB file that ends after its JSON.
std::vector<std::string> uris_in(ByteView start);

/// The JSON of a glTF or GLB file, and the bytes that it refers to. Buffers are read when they are first needed.
class Container {
 public:
  Container(ByteView file, Companions& companions);

  [[nodiscard]] Field root() const { return document_->root(); }
  Companions& companions() { return companions_; }

  /// The bytes of a buffer view, decompressed if need be.
  ByteView view(int index);
  /// The bytes behind a data URI or a relative one. Empty if the file is missing and that is allowed.
  std::optional<Bytes> read_uri(Field uri);
  /// Fails if the file, for its size, asks for an unreasonable number of vertices, indices and keys in all.
  void spend(Field asker, size_t elements);
  /// Fails if `spend` would, for elements that will be spent as they are read.
  void expect(size_t elements) const;

 private:
  ByteView buffer(int index);
  ByteView slice(Field range);

  Companions& companions_;
  std::optional<ByteView> binary_chunk_;
  std::unique_ptr<Document> document_;
  std::map<int, Bytes> buffers_;
  std::map<int, Bytes> decoded_views_;
  size_t bytes_read_;
  size_t spent_ = 0;
};

}  // namespace limn::gltf
