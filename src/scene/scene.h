#pragma once

#include <set>

#include "scene/model.h"

namespace limn {

/// How one object uses a model.
struct ModelUse {
  std::shared_ptr<const Model> model;
  const Clip* clip = nullptr;
  double clip_time = 0;
  std::string variant;
  bool lights = true;
  std::set<int> hidden_nodes;
  std::map<size_t, MaterialRef> materials;  // replacements, by index
};

/// How an object is drawn, apart from its material. Children inherit it.
struct Traits {
  bool casts_shadow = true;
  bool receives_shadow = true;
  bool clipped = true;
  bool faces_camera = false;
  uint8_t cuts_mask = 0;  // a bit for each named mask; such an object is not seen itself
  uint8_t shows_in_mask = 0;
  uint8_t hides_in_mask = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings are compared with for a pointer.
  auto operator<=>(const Traits&) const = default;
};

enum class IdScope { Object, Node, Instance };

struct Object {
  std::string name;
  std::string label;          // its class, if the file gives one
  std::string default_label;  // or else this
  uint32_t id = 0;            // 0 inherits
  IdScope id_scope = IdScope::Object;
  bool visible = true;
  Traits traits;
  dmat4 matrix{1};
  Placements instances;     // copies of the content and the children
  dmat4 content_matrix{1};  // for the mesh or model alone

  MeshRef mesh;
  MaterialRef material;
  std::vector<double> weights;
  std::optional<ModelUse> use;
  std::vector<Light> lights;
  std::vector<Object> children;

  /// Stand-ins for the content, each for sizes on screen under its `below`, in pixels. Largest first.
  std::vector<Object> details;
  double below = 0;
};

enum class Quality { Draft, Standard, High };
enum class ToneMap { Neutral, Agx, Aces, None };

struct OutputSettings {
  ivec2 size{1024, 1024};
  Quality quality = Quality::Standard;
  std::optional<int> samples;
  ToneMap tonemap = ToneMap::Neutral;
  float exposure = 0;
  std::optional<glm::ivec4> crop;  // x, y, width, height
  int dither_levels = 0;
  int bits = 8;
  int compression = 1;
  int lossy_quality = 90;
};

enum class BackgroundKind { Transparent, Color, Gradient, Image, Environment, Shader };

struct Background {
  BackgroundKind kind = BackgroundKind::Transparent;
  vec3 color{0};  // or the top of a gradient
  vec3 bottom{0};
  TextureUse image;
  float blur = 0;
  std::shared_ptr<const CustomShader> shader;
};

struct Environment {
  Panorama panorama;
  vec3 color{0};  // multiplies the panorama, or stands alone
  float intensity = 1;
  double rotation = 0;
};

struct Ground {
  std::optional<double> height;
  float opacity = 0.8F;
};

enum class FogType { Linear, Exponential };

struct Fog {
  FogType type = FogType::Linear;
  vec3 color{0.6F};
  float near = 1;
  float far = 20;
  float density = 0.1F;
};

struct AmbientOcclusion {
  std::optional<double> radius;
  float strength = 1;
};

struct Bloom {
  float threshold = 1;
  float strength = 0.5;
  float radius = 0.05F;
};

/// Keeps the side that `normal` points to.
struct ClipPlane {
  dvec3 normal{0, 0, -1};
  dvec3 point{0};

  bool operator==(const ClipPlane&) const = default;
};

struct Timing {
  std::optional<int> frames;
  std::optional<double> duration;
  double fps = 24;
  double start = 0;
};

enum class TurntableMode { Orbit, Spin };

struct Turntable {
  int frames = 0;  // 0 for no turntable
  TurntableMode mode = TurntableMode::Orbit;
  std::string subject;  // a top-level object's name, or empty for all
};

/// One of the ways in which a job looks at its scene.
struct Viewpoint {
  std::string name;
  std::string camera;           // a named camera, or empty for the scene's
  std::optional<dvec2> angles;  // azimuth and elevation
  int group = 0;                // viewpoints of one group are fitted together, so that they share a distance
};

/// A scene file at one moment, with its keyframes evaluated.
struct Scene {
  OutputSettings output;
  Background background;
  Environment environment;
  std::optional<Ground> ground;
  std::optional<Fog> fog;
  std::optional<AmbientOcclusion> ambient_occlusion;
  std::optional<Bloom> bloom;
  std::vector<ClipPlane> clip_planes;
  std::vector<std::shared_ptr<const CustomShader>> passes;

  Camera camera;
  std::map<std::string, Camera> cameras;
  std::vector<Viewpoint> viewpoints;
  std::vector<Camera> frame_cameras;  // from a camera file: one for each frame
  std::vector<Light> lights;
  std::vector<Object> objects;

  Timing timing;
  Turntable turntable;
  double time = 0;
  bool varies = false;  // whether another moment would give another scene
};

}  // namespace limn
