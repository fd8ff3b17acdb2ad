#pragma once

#include <span>

#include "load/companions.h"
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

/// A colour with an alpha too many or too few gets a warning.
std::vector<double> read_numbers(Field value, std::string_view name, size_t width, Companions& companions);

template <class Owner>
void read_properties(Field json, Owner& owner, Companions& companions) {
  for (const Property<Owner>& property : properties<Owner>()) {
    if (const Field value = json.path(property.path))
      property.set(owner, read_numbers(value, property.path, property.width, companions));
  }
}

}  // namespace limn::gltf
