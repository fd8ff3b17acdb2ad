#pragma once

#include <xxhash.h>

#include <atomic>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace limn {

class Hash {
 public:
  /// `T` must have no padding.
  template <class T>
  requires std::is_trivially_copyable_v<T> Hash& add(const T& value) { return add_bytes(&value, sizeof value); }
  Hash& add_text(std::string_view text) { return add(text.size()).add_bytes(text.data(), text.size()); }
  Hash& add_bytes(const void* data, size_t size) {
    value_ = XXH3_64bits_withSeed(data, size, value_);
    return *this;
  }
  [[nodiscard]] uint64_t value() const { return value_; }
  /// The hash as a number from 0 up to 1: a random draw that depends on nothing but what was added.
  [[nodiscard]] double unit() const { return double(value_ >> 11) * 0x1p-53; }

 private:
  uint64_t value_ = 0;
};

/// Tells immutable things apart in caches. Unlike an address, it is never used again.
inline uint64_t next_serial() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace limn
