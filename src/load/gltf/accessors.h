#pragma once

#include <tiny_gltf.h>

#include <span>

#include "base/maths.h"
#include "load/gltf/container.h"

namespace limn::gltf {

/// Reads accessors of every form, with their ranges checked.
class Accessors {
 public:
  Accessors(Container& container, std::vector<tinygltf::Accessor> accessors)
      : container_(container), accessors_(std::move(accessors)) {}

  [[nodiscard]] int index_from(Field field) const { return field.index(accessors_.size(), "accessors"); }
  [[nodiscard]] size_t count(int index) const { return accessors_[index].count; }
  [[nodiscard]] size_t width(int index) const { return tinygltf::GetNumComponentsInType(accessors_[index].type); }
  [[nodiscard]] int component_type(int index) const { return accessors_[index].componentType; }
  [[nodiscard]] Field field(int index) const { return container_.root()["accessors"].item(index); }

  /// Gives an accessor tightly packed data that a decompressor made.
  void substitute(int index, int type, size_t count, Bytes data);

  /// The elements as float vectors or matrices, or as uint32_t or uvec4. A vec4 may be read from three components, and
  /// then ends in 1. If `only` is not empty, it lists the elements to read, in rising order.
  template <class Element>
  std::vector<Element> read(int index, std::span<const uint32_t> only = {}) {
    constexpr size_t slots = sizeof(Element) / 4;
    constexpr bool integers = std::is_same_v<Element, uint32_t> || std::is_same_v<Element, uvec4>;
    const Source source = locate(index, slots, only);
    std::vector<Element> elements(only.empty() ? count(index) : only.size(), Element(slots > width(index) ? 1 : 0));
    fill(index, source, only, reinterpret_cast<std::conditional_t<integers, uint32_t, float>*>(elements.data()), slots);
    return elements;
  }

  /// All the components in one list, for elements that must be `element_width` wide.
  std::vector<double> read_numbers(int index, size_t element_width);

  struct Source {
    const uint8_t* data;  // null for zeros
    size_t stride;
  };

 private:
  Source locate(int index, size_t slots, std::span<const uint32_t> only);
  Source in_view(Field asker, int view, size_t offset, size_t count, size_t element_bytes);
  template <class Number>
  void fill(int index, const Source& source, std::span<const uint32_t> only, Number* out, size_t slots);

  Container& container_;
  std::vector<tinygltf::Accessor> accessors_;
  std::map<int, Bytes> substitutes_;
};

/// Calls `visit` with a value of the C++ type that a componentType stands for.
template <class Visit>
void with_component_type(int type, const Visit& visit) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return visit(int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return visit(uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT: return visit(int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return visit(uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return visit(uint32_t{});
    default: return visit(float{});
  }
}

}  // namespace limn::gltf
