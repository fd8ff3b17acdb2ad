#pragma once

#include <span>

#include "load/json.h"
#include "scene/model.h"

namespace limn::gltf {

/// Numbers of a material, light or camera, by their path in its JSON. Loading and KHR_animation_pointer share these.
template <class Owner>
struct Property {
  std::string path;
  size_t width;
  std::function<void(Owner&, std::span<const double>)> set;
};

template <class Owner>
const std::vector<Property<Owner>>& properties();
template <>
const std::vector<Property<Material>>& properties();
template <>
const std::vector<Property<Light>>& properties();
template <>
const std::vector<Property<NamedCamera>>& properties();

/// Where a material's JSON names each of its textures.
const std::vector<std::pair<std::string, Map>>& texture_paths();

template <class Owner>
void read_properties(Field json, Owner& owner) {
  for (const Property<Owner>& property : properties<Owner>()) {
    const Field value = json.path(property.path);
    if (value) property.set(owner, property.width == 1 ? std::vector{value.number()} : value.numbers(property.width));
  }
}

}  // namespace limn::gltf
