#pragma once

#include <cstring>
#include <map>

#include "base/error.h"
#include "base/fields.h"
#include "base/files.h"

// Plain structs as bytes, for another process of the same program.
namespace limn {

template <class Value>
constexpr bool is_map = false;
template <class Key, class Value>
constexpr bool is_map<std::map<Key, Value>> = true;

template <class Value>
constexpr bool is_copied_whole = std::is_trivially_copyable_v<Value> && !std::is_aggregate_v<Value>;

template <class Value>
void pack(const Value& value, Bytes& bytes) {
  if constexpr (is_copied_whole<Value>) {
    const auto* first = reinterpret_cast<const uint8_t*>(&value);
    bytes.insert(bytes.end(), first, first + sizeof value);
  } else if constexpr (std::is_aggregate_v<Value>) {
    with_fields(value, [&](const auto&... fields) { (pack(fields, bytes), ...); });
  } else if constexpr (is_map<Value>) {
    pack(value.size(), bytes);
    for (const auto& [key, item] : value) {
      pack(key, bytes);
      pack(item, bytes);
    }
  } else {
    pack(value.size(), bytes);
    for (const auto& item : value) pack(item, bytes);
  }
}

/// Reads from the start of `bytes`, and shortens them. `value` must be as it was constructed.
template <class Value>
void unpack(ByteView& bytes, Value& value) {
  if constexpr (is_copied_whole<Value>) {
    expect(bytes.size() >= sizeof value, "a message is whole");
    std::memcpy(&value, bytes.data(), sizeof value);
    bytes = bytes.subspan(sizeof value);
  } else if constexpr (std::is_aggregate_v<Value>) {
    with_fields(value, [&](auto&... fields) { (unpack(bytes, fields), ...); });
  } else {
    size_t size = 0;
    unpack(bytes, size);
    if constexpr (is_map<Value>) {
      for (; size > 0; --size) {
        typename Value::key_type key;
        unpack(bytes, key);
        unpack(bytes, value[key]);
      }
    } else {
      value.resize(size);
      for (auto& item : value) unpack(bytes, item);
    }
  }
}

/// Pixels are copied at once.
template <>
inline void pack(const Bytes& value, Bytes& bytes) {
  pack(value.size(), bytes);
  bytes.insert(bytes.end(), value.begin(), value.end());
}

template <>
inline void unpack(ByteView& bytes, Bytes& value) {
  size_t size = 0;
  unpack(bytes, size);
  expect(bytes.size() >= size, "a message is whole");
  value.assign(bytes.begin(), bytes.begin() + ptrdiff_t(size));
  bytes = bytes.subspan(size);
}

}  // namespace limn
