#pragma once

#include <set>

#include "load/formats.h"

namespace limn {

/// Loads each file once. What one job used stays for the next, as long as the files have not changed.
class Assets {
 public:
  /// Starts a job.
  void begin(const AssetPolicy& policy);
  /// Drops what the job has not asked for.
  void sweep();

  std::shared_ptr<const Model> model(const Path& path);
  Texture texture(const Path& path);
  Panorama panorama(const Path& path);
  const Bytes& bytes(const Path& path);

  /// Every file that the job depends on.
  [[nodiscard]] const std::set<Path>& files() const { return files_; }
  Warnings& warnings() { return warnings_; }

 private:
  struct Entry {
    std::shared_ptr<const void> value;
    std::vector<Path> files;
    uint64_t stamp = 0;
    Warnings warnings;
    bool used = false;
    size_t bytes = 0;  // of its files
    double texels = 0;
  };

  template <class Load>
  auto cached(char kind, const Path& path, const Load& load);

  AssetPolicy policy_;
  std::map<std::pair<char, Path>, Entry> entries_;
  std::set<Path> files_;
  size_t bytes_ = 0;
  double texels_ = 0;
  Warnings warnings_;
};

}  // namespace limn
