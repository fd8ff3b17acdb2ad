#pragma once

#include <functional>
#include <optional>

#include "base/files.h"

namespace limn {

/// The start of an element. Names are without their namespace's prefix.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  /// Empty if there is none.
  std::string_view operator[](std::string_view attribute) const;
};

/// Calls `start` and `end` for each element. A failure, theirs too, names the line.
void read_xml(ByteView text, const std::function<void(const XmlTag&)>& start,
              const std::function<void(std::string_view)>& end = {}, const char* encoding = nullptr);

}  // namespace limn
