#pragma once

#include <nlohmann/json.hpp>

#include "base/maths.h"

namespace limn {

using OrderedJson = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file's name may hold, are replaced.
inline std::string json_text(const OrderedJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace);
}

/// A file's name as a string for JSON. The finished text must pass through `with_exact_paths`, which spells each byte
/// that is not UTF-8 as a lone surrogate. Python then opens the right file (PEP 383).
std::string json_path(const std::string& path);
std::string with_exact_paths(std::string json);
/// Undoes `json_path`.
std::string raw_path(std::string text);

inline OrderedJson json_list(const dvec3& v) { return {v.x + 0.0, v.y + 0.0, v.z + 0.0}; }

inline OrderedJson json_rows(const dmat4& m) {
  OrderedJson rows;
  for (int row = 0; row < 4; ++row)
    rows.push_back({m[0][row] + 0.0, m[1][row] + 0.0, m[2][row] + 0.0, m[3][row] + 0.0});
  return rows;
}

}  // namespace limn
