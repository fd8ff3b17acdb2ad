#pragma once

#include "render/trace/camera_samples.h"
#include "render/trace/ground_catcher.h"
#include "render/trace/media.h"

namespace limn {

/// Where the tracer trades truth for less noise. Each fades away as the samples grow.
struct Biases {
  Biases(int samples, float exposure);

  float least_roughness;  // of what is seen after a diffuse bounce
  float limit;            // of one sample of indirect light
  int most_turns;
  float caustic_density;  // lights that are sampled more densely than this shine straight through solid glass
};

/// A set of paths that one thread follows, each from one surface to the next with every wave. A path splits where a
/// material has two branches, and Russian roulette ends the weak ones.
class Paths {
 public:
  /// The arguments must outlive it. `ground` may be null.
  Paths(const TracedScene& scene, const GroundCatcher* ground, const Biases& biases);

  void start(ivec2 pixel, const CameraSample& camera, Tally& tally);

  /// How many queries are waiting.
  [[nodiscard]] size_t size() { return vertices_.size() + shadows_.waiting().size(); }
  /// Adds those queries to each batch's count.
  void count(std::vector<uint32_t>& counts);
  /// Writes them into the slots from `next` on, which has one for each batch.
  void ask(WaveShader& shader, std::vector<uint32_t> next);
  void resume(const WaveShader& shader);

 private:
  struct Path {
    Ray ray;
    vec3 throughput{1};
    Tally* tally = nullptr;
    const CameraSample* camera = nullptr;
    const Sky* sky = nullptr;
    Media media;
    PathRandom random;
    float width = 0;  // of the ray's cone where it starts
    float spread = 0;
    vec3 last_turn{0};       // where the path last changed direction, or began
    float density = 0;       // of that turn, or 0 if no light's sample competes with it
    float light_weight = 0;  // the total of the light's sample at the last rough surface
    float cutoff = 0;        // the throughput below which roulette starts
    uint32_t view = 0;       // the camera ray's direction, octahedral
    uint16_t effort = 0;
    Sight sight = Sight::Camera;
    SignalGroup group = SignalGroup::Body;
    uint8_t masks = 0;
    uint8_t bounces = 0;            // off rough surfaces, counted up to 2
    bool sees_backdrop = true;      // it has only passed through things
    bool owes_shade = false;        // the backdrop behind frosted glass counts as hidden until the path gets there
    bool is_caustic = false;        // it has turned sharply since its last rough surface
    bool is_through_solid = false;  // and one such turn was a refraction
    bool is_spectral = false;

    [[nodiscard]] bool is_from_camera() const { return sight <= Sight::Underlay; }
    [[nodiscard]] SignalGroup group_after(int branch) const {
      return bounces > 0 ? group : std::max(group, SignalGroup(branch));
    }
    [[nodiscard]] Signal sharp_signal() const { return group == SignalGroup::Faint ? Signal::Faint : Signal::Sharp; }
    [[nodiscard]] float sign() const { return camera->sample.sign(); }
  };
  struct Vertex {
    Vertex(const Path& arrived, const RayHit& at) : path(arrived), hit(at) {}

    Path path;
    RayHit hit;
    LightSample light;
    uint32_t slot = 0;
  };

  void trace(Path& path);
  void escape(const Path& path);
  void show_backdrop(const Path& path, const vec3& open);
  /// `light_density` is that with which the last rough surface would have sampled this light.
  void add_light(const Path& path, const vec3& radiance, float light_density) const;
  /// Draws the vertex's light and random numbers.
  [[nodiscard]] BsdfQuery draw_query(Vertex& vertex) const;
  void shade(Vertex& vertex, const BsdfResult& result);
  void pass_through(Path path, const RayHit& hit, const vec3& share);
  void gather_light(const Vertex& vertex, const BsdfResult& result, const std::array<Branch, 2>& branches);
  void add_guide(const Vertex& vertex, const BsdfResult& result, const Branch& branch, int index) const;
  void turn(Path& path, const Vertex& vertex, const BsdfResult& result, const Branch& branch, float roughness) const;
  void follow(const Vertex& vertex, const BsdfResult& result, const Branch& branch, int index, float chance);

  const TracedScene& scene_;
  const RayScene& rays_;
  const GroundCatcher* ground_;
  const Biases& biases_;
  ShadowRays shadows_;
  std::vector<Vertex> vertices_;
  std::vector<Vertex> shaded_;
};

}  // namespace limn
