#pragma once

#include "output/outputs.h"

namespace limn {

enum class Access {
  Read,
  Write,
  WriteOwn,  // under a name that limn chose, so it may replace only a file that limn made
};

/// One pattern of paths that a job writes, or reads as references.
struct FileUse {
  std::string pattern;
  Access access = Access::Write;
  Pass pass = Pass::Color;
  Format format = Format::Png;
  bool gathers = false;
  bool is_video = false;
  bool spans_jobs = false;
};

/// All the files that a planned job touches, in a form that stays small however many frames it has.
struct Footprint {
  /// The frames of one variant, size and view.
  struct Run {
    NameParts parts;
    ivec2 size{0};
  };

  std::vector<std::string> inputs;
  std::vector<FileUse> uses;
  std::vector<Run> runs;
  std::vector<int> frames;
  // Of the pictures, numbered run after run, this shard makes every `step`th from `first` on.
  size_t first = 0;
  size_t step = 1;
};

}  // namespace limn
