#pragma once

#include <map>

#include "load/meshes/model_builder.h"

// One XML part of a 3MF package, as it is written.
namespace limn::three_mf {

/// A build item or a component.
struct Reference {
  std::string part;  // empty for the same
  std::string object;
  dmat4 matrix{1};
};

/// A triangle's group of properties, and each corner's index in it.
struct Paint {
  uint32_t group = 0;  // 0 for none
  uvec3 indices{0};
};

struct Object {
  std::string name;
  bool is_printed = true;
  LocalOrigin origin;
  Mesh mesh;
  std::vector<Paint> paints;  // for each face
  std::vector<Reference> components;
};

/// Base materials, colours, coordinates in a texture, or layers of those.
struct PropertyGroup {
  std::vector<std::string> names;  // of base materials
  std::vector<vec4> colors;
  std::vector<vec2> uvs;
  uint32_t texture = 0;
  uint32_t top_layer = 0;  // the group that shows
  std::vector<uint32_t> top_indices;
};

struct TextureFile {
  std::string path;
  Sampling sampling;
};

struct Part {
  double unit = 1e-3;
  std::map<std::string, Object> objects;
  std::map<uint32_t, PropertyGroup> groups;
  std::map<uint32_t, TextureFile> textures;
  std::vector<Reference> build;
};

Part read_part(ByteView xml);

/// The metres in a unit of 3MF or AMF.
double metres_in(std::string_view unit);

}  // namespace limn::three_mf
