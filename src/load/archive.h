#pragma once

#include <list>
#include <memory>
#include <optional>

#include "base/files.h"

struct zip;

namespace limn {

/// The files in a ZIP archive, which are unpacked to memory when they are read.
class Archive {
 public:
  struct Entry {
    std::string name;  // with slashes between its folders
    std::string key;   // the name, folded
    size_t size = 0;
    std::shared_ptr<zip> archive;
    size_t index = 0;
  };

  /// `file` must outlive it. Fails if it would unpack to too much for its size.
  explicit Archive(ByteView file);

  /// Adds the files of an archive that is itself an entry, as if its name were their folder.
  void open_inner(Entry entry);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Whatever its capitals; null if there is none.
  [[nodiscard]] const Entry* find(const std::string& name) const;
  [[nodiscard]] Bytes read(const Entry& entry) const;

 private:
  void add(ByteView file, const std::string& folder);

  size_t packed_bytes_;
  double unpacked_bytes_ = 0;
  std::list<Bytes> inner_files_;
  std::vector<Entry> entries_;
};

}  // namespace limn
