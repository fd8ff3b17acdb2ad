#pragma once

#include <optional>
#include <string>

#include "scene/mesh.h"

// What the CAD module gives back. Lengths are millimetres.
namespace limn::cad {

/// The faces of a part that have one colour, which is linear.
struct Surface {
  std::optional<vec4> color;
  Mesh mesh;
};

struct Part {
  dvec3 origin{0};  // of its meshes
  std::vector<Surface> surfaces;
  Mesh borders;
};

struct Occurrence {
  std::string name;
  int parent = -1;
  dmat4 matrix{1};
  int part = -1;
  std::optional<vec4> color;  // for the faces that have none of their own
};

struct Assembly {
  std::string problem;  // why it could not be read
  double unit = 1;      // of the file
  std::vector<Part> parts;
  std::vector<Occurrence> occurrences;  // each after its parent
  size_t failed_faces = 0;
};

/// The module's one function.
using Read = void(const char* path, bool is_iges, size_t most_occurrences, Assembly& assembly);
constexpr const char* read_symbol = "limn_read_cad";

}  // namespace limn::cad
