#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace limn {

using Path = std::filesystem::path;
using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline ByteView as_bytes(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// Reads a regular file whole. Anything else, such as a pipe or a device, is bad input.
Bytes read_file(const Path& path);

/// Of the contents, or 0 for a file that cannot be read.
uint64_t hash_file(const Path& path);

/// The same file gives the same path, however it is spelled and whether or not it, or a link's target, exists yet.
Path identity_of(const Path& path);

/// The open descriptor that a name such as "-", /dev/stdout or /dev/fd/3 stands for.
std::optional<int> descriptor_named(const Path& path);

/// Writes all of `bytes`, or returns false with errno set.
bool write_all(int descriptor, ByteView bytes);

/// A file that appears under its name whole or not at all. Missing folders are created, and a file that is
/// replaced passes its permissions on.
class AtomicFile {
 public:
  explicit AtomicFile(Path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(ByteView bytes);
  /// A name through which a child process can write the file. It must inherit `descriptor()`.
  [[nodiscard]] Path temporary() const;
  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  void commit();

 private:
  void take_permissions(unsigned also) const;
  [[noreturn]] void fail_with_errno() const;

  Path path_;
  Path temporary_;
  bool named_ = false;
  int descriptor_ = -1;
};

/// Writes a file atomically, or straight to a descriptor, a pipe or a device.
void write_file(const Path& path, ByteView bytes);

}  // namespace limn
