#include "load/archive.h"

#include <dlfcn.h>
#include <zip.h>

#include "base/caps.h"
#include "base/error.h"
#include "base/text.h"

namespace limn {

namespace {

/// libzip brings OpenSSL, which would add milliseconds to the start of every run, so it is loaded when it is needed.
template <class Function>
Function* libzip_function(const char* name) {
  static void* const library = dlopen(LIMN_ZIP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) bad_input("this format needs libzip, which cannot be loaded: {}", LIMN_ZIP_LIBRARY);
  return reinterpret_cast<Function*>(dlsym(library, name));
}

#define LIBZIP(function) libzip_function<decltype(function)>(#function)

std::shared_ptr<zip_t> open_zip(ByteView bytes) {
  zip_source_t* source = LIBZIP(zip_source_buffer_create)(bytes.data(), bytes.size(), 0, nullptr);
  zip_t* archive = LIBZIP(zip_open_from_source)(source, ZIP_RDONLY, nullptr);
  if (archive != nullptr) return {archive, LIBZIP(zip_discard)};
  LIBZIP(zip_source_free)(source);
  bad_input("it is not a ZIP archive, or is cut short");
}

}  // namespace

Archive::Archive(ByteView file) : packed_bytes_(file.size()) { add(file, ""); }

void Archive::open_inner(Entry entry) {
  entry.name += '/';
  add(inner_files_.emplace_back(read(entry)), entry.name);
}

void Archive::add(ByteView file, const std::string& folder) {
  const std::shared_ptr<zip_t> archive = open_zip(file);
  auto* const describe = LIBZIP(zip_stat_index);
  zip_stat_t info{};
  for (size_t index = 0; describe(archive.get(), index, ZIP_FL_ENC_RAW, &info) == 0; ++index) {
    unpacked_bytes_ += double(info.size);  // no more than this is ever inflated
    if (unpacked_bytes_ > limits::unpacked_bytes.of(packed_bytes_)) {
      bad_input("the archive unpacks to {:.0f} MB or more, and the limit for one of {} bytes is {:.0f} MB",
                unpacked_bytes_ / 1e6, packed_bytes_, limits::unpacked_bytes.of(packed_bytes_) / 1e6);
    }
    const std::string name =
        folder + Path(replace_all(info.name, "\\", "/")).relative_path().lexically_normal().string();
    if (name.ends_with('/')) continue;
    entries_.push_back({.name = name, .key = folded(name), .size = info.size, .archive = archive, .index = index});
  }
}

const Archive::Entry* Archive::find(const std::string& name) const {
  const auto exact = std::ranges::find(entries_, name, &Entry::name);
  const auto found = exact != entries_.end() ? exact : std::ranges::find(entries_, folded(name), &Entry::key);
  return found == entries_.end() ? nullptr : &*found;
}

Bytes Archive::read(const Entry& entry) const {
  zip_t* archive = entry.archive.get();
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(LIBZIP(zip_fopen_index)(archive, entry.index, 0),
                                                                LIBZIP(zip_fclose));
  if (!file)
    bad_input("\"{}\" cannot be read: {}; unpack the archive first", entry.name, LIBZIP(zip_strerror)(archive));
  Bytes bytes(entry.size + 1);  // asking for more makes it reach the end, where it checks the sum
  if (LIBZIP(zip_fread)(file.get(), bytes.data(), bytes.size()) != zip_int64_t(entry.size) ||
      LIBZIP(zip_fread)(file.get(), &bytes.back(), 1) != 0)
    bad_input("\"{}\" is damaged in the archive", entry.name);
  bytes.pop_back();
  return bytes;
}

}  // namespace limn
