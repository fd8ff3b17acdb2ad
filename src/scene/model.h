#pragma once

#include <span>

#include "scene/camera.h"
#include "scene/light.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/track.h"
#include "scene/transform.h"

namespace limn {

/// One copy of something that is drawn many times.
struct Placement {
  dmat4 matrix{1};
  vec4 tint{1};
  uint32_t number = 0;  // stays with the copy from frame to frame
};

using Placements = std::shared_ptr<const std::vector<Placement>>;

struct Primitive {
  MeshRef mesh;
  size_t material = 0;
  std::map<std::string, size_t> variants = {};  // the material under each variant that changes it
  dvec3 origin{0};                              // of the mesh, whose floats could not hold coordinates far from it
  MeshRef borders = nullptr;                    // as lines: those between the faces of a CAD solid
};

/// Indices are -1 for none.
struct Node {
  std::string name;
  int parent = -1;
  Transform transform;
  std::optional<dmat4> matrix;  // replaces `transform`
  int mesh = -1;
  int skin = -1;
  int camera = -1;
  int light = -1;
  bool in_scene = true;
  bool visible = true;
  std::vector<double> weights;
  Placements instances;
};

struct Skin {
  std::vector<int> joints;
  std::vector<dmat4> inverse_binds;
};

struct NamedCamera {
  std::string name;
  Camera camera;
};

/// The parts of a model that a clip can change.
struct ModelState {
  std::vector<Node> nodes;
  std::vector<Material> materials;
  std::vector<Light> lights;
  std::vector<NamedCamera> cameras;
};

struct Channel {
  Track track;
  std::function<void(ModelState&, std::span<const double>)> apply;
};

struct Clip {
  std::string name;
  double duration = 0;
  std::vector<Channel> channels;
};

/// A loaded file. It never changes, so every use of it shares it.
struct Model {
  ModelState rest;
  std::vector<int> order;  // all nodes, each after its parent
  std::vector<std::vector<Primitive>> meshes;
  std::vector<Skin> skins;
  std::vector<Clip> clips;
  std::vector<std::string> variants;
  std::vector<std::string> extensions;
  bool z_up = false;           // as its format or the file says
  bool z_up_as_input = false;  // by custom, which counts only where the file is itself what is rendered
  double unit = 0;  // the metres that the file counts in, or 0 if it does not say. The nodes are in metres if it does.
};

}  // namespace limn
