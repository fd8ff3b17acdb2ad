#pragma once

#include <optional>

#include "base/error.h"
#include "load/archive.h"

namespace limn {

/// What a model may read beside itself.
struct AssetPolicy {
  std::vector<Path> roots;
  bool allow_missing = false;

  bool operator==(const AssetPolicy&) const = default;
};

/// The only way in which a model reaches other files: regular ones, under its own folder or an asset root.
class Companions {
 public:
  Companions(const Path& model, AssetPolicy policy);

  [[nodiscard]] const Path& model() const { return model_; }
  /// From here on, the model is `entry` of the archive, and reaches only the archive's files.
  void enter(const Archive* archive, const std::string& entry);

  /// The file that a model means by `name`, if it exists. It forgives backslashes, capitals and encodings, and looks
  /// beside the model for a file that is named by a path on its author's machine. Fails if the file is out of bounds.
  std::optional<Path> find(const std::string& name);
  /// Reads what `find` has found.
  [[nodiscard]] Bytes read_found(const Path& path) const;
  /// Every file that `name` might mean, wherever it lies. None of them may be read.
  [[nodiscard]] std::vector<Path> meanings(const std::string& name) const;
  /// Fails, or only warns if missing files are allowed.
  void report_missing(const std::string& name);
  /// Finds and reads; empty if the file is missing and that is allowed.
  std::optional<Bytes> read(const std::string& name);

  /// Each message is kept once.
  void warn(const std::string& message);
  [[nodiscard]] const Warnings& warnings() const { return warnings_; }
  /// The files that were found, and those that were missed.
  [[nodiscard]] const std::vector<Path>& consulted() const { return consulted_; }

 private:
  [[nodiscard]] bool in_bounds(const Path& path) const;
  [[nodiscard]] std::optional<Path> find_in_archive(const Path& written) const;

  const Archive* archive_ = nullptr;
  Path model_;
  Path folder_;
  AssetPolicy policy_;
  Warnings warnings_;
  std::vector<Path> consulted_;
};

}  // namespace limn
