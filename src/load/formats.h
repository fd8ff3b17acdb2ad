#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

struct ModelFormat {
  std::vector<std::string_view> extensions;
  Model (*read)(ByteView file, Companions& companions);
  bool names_its_file = false;  // its messages do, with a place in the file
};

/// Those that keep the most of a model come first.
const std::vector<ModelFormat>& model_formats();

/// By the extension; null if limn reads no such model.
const ModelFormat* format_of(const Path& path);
inline bool is_model_file(const Path& path) { return format_of(path) != nullptr; }

/// For a model in a format that limn knows but cannot read: what to do about it.
std::optional<std::string> conversion_advice(const Path& path);

/// Reads `companions.model()`, whose bytes are `file`. A failure names it.
Model read_model(ByteView file, Companions& companions);

}  // namespace limn
