#pragma once

#include <isa-l/igzip_lib.h>

#include "base/files.h"

namespace limn {

/// A zlib stream through ISA-L's fastest level. Its bytes depend on nothing but the input and the type of CPU.
class Deflater {
 public:
  Deflater();
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() = default;

  /// Returns the compressed bytes that are ready, which stay valid until the next call.
  ByteView add(ByteView input, bool is_last);

 private:
  void deflate(ByteView input, bool is_last);

  isal_zstream stream_{};
  Bytes workspace_;
  Bytes output_;
  size_t ready_ = 0;
};

}  // namespace limn
