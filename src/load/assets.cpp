#include "load/assets.h"

#include <sys/stat.h>

#include "base/caps.h"
#include "load/budgets.h"

namespace limn {
namespace {

uint64_t stamp_of(const std::vector<Path>& files) {
  Hash hash;
  for (const Path& file : files) {
    struct stat status {};
    stat(file.c_str(), &status);
    hash.add(status.st_ino).add(status.st_size).add(status.st_mtim).add(status.st_ctim);
  }
  return hash.value();
}

size_t size_of(const std::vector<Path>& files) {
  size_t bytes = 0;
  for (const Path& file : std::set<Path>(files.begin(), files.end())) {
    struct stat status {};
    if (stat(file.c_str(), &status) == 0) bytes += status.st_size;
  }
  return bytes;
}

}  // namespace

void Assets::begin(const AssetPolicy& policy) {
  if (policy != std::exchange(policy_, policy)) entries_.clear();
  sweep();
  std::erase_if(entries_, [](const auto& item) { return stamp_of(item.second.files) != item.second.stamp; });
  for (auto& [key, entry] : entries_) entry.used = false;
  files_.clear();
  bytes_ = 0;
  texels_ = 0;
  warnings_.clear();
}

void Assets::sweep() {
  std::erase_if(entries_, [](const auto& item) { return !item.second.used; });
}

template <class Load>
auto Assets::cached(char kind, const Path& path, const Load& load) {
  const std::pair key(kind, std::filesystem::absolute(path).lexically_normal());
  if (!entries_.contains(key)) {
    Entry made{nullptr, {path}, 0, {}, false};
    made.value = load(made);
    made.stamp = stamp_of(made.files);
    made.bytes = size_of(made.files);
    entries_[key] = std::move(made);
  }
  Entry& entry = entries_[key];
  if (!std::exchange(entry.used, true)) {
    files_.insert(entry.files.begin(), entry.files.end());
    warnings_.insert(warnings_.end(), entry.warnings.begin(), entry.warnings.end());
    bytes_ += entry.bytes;
    texels_ += entry.texels;
    if (texels_ > limits::texels.of(bytes_)) {
      bad_input(
          "{}: the job's textures unpack to {:.0f} million texels, and the limit for files of {} bytes is {:.0f} "
          "million",
          path.string(), texels_ / 1e6, bytes_, limits::texels.of(bytes_) / 1e6);
    }
  }
  return std::static_pointer_cast<const typename std::invoke_result_t<Load, Entry&>::element_type>(entry.value);
}

std::shared_ptr<const Model> Assets::model(const Path& path) {
  return cached('m', path, [&](Entry& entry) {
    const Bytes file = read_file(path);
    Companions companions(path, policy_);
    auto model = std::make_shared<const Model>(read_model(file, companions));
    entry.files.insert(entry.files.end(), companions.consulted().begin(), companions.consulted().end());
    entry.warnings = companions.warnings();
    entry.texels = count_texels(*model);
    within(path, [&] { check_instancing(model, size_of(entry.files)); });
    return model;
  });
}

Texture Assets::texture(const Path& path) {
  return cached('t', path, [&](Entry& entry) {
    Texture image = texture_from_file(read_file(path), path);
    entry.texels = double(image->size.x) * image->size.y;
    return image;
  });
}

Panorama Assets::panorama(const Path& path) {
  return cached('p', path, [&](Entry&) {
    Bytes file = read_file(path);
    const size_t cost = file.size() * 4;
    auto decode = [file = std::move(file), path] { return within(path, [&] { return decode_radiance(file); }); };
    return std::make_shared<const Lazy<RadianceImage>>(Lazy<RadianceImage>{std::move(decode), cost});
  });
}

const Bytes& Assets::bytes(const Path& path) {
  return *cached('b', path, [&](Entry&) { return std::make_shared<const Bytes>(read_file(path)); });
}

}  // namespace limn
