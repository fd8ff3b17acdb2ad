#include "render/trace/ray_geometry.h"

#include "base/stopwatch.h"

namespace limn {
namespace {

EmbreeScene new_scene() {
  EmbreeScene scene(embree().rtcNewScene(embree().device));
  embree().rtcSetSceneFlags(scene.get(), RTCSceneFlags(RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION));
  return scene;
}

/// One geometry, until it is attached to a scene.
class Geometry {
 public:
  explicit Geometry(RTCGeometryType type)
      : handle_(embree().rtcNewGeometry(embree().device, type), embree().rtcReleaseGeometry) {}

  [[nodiscard]] RTCGeometry get() const { return handle_.get(); }

  template <class Element>
  Element* buffer(RTCBufferType type, RTCFormat format, size_t count) {
    void* memory = embree().rtcSetNewGeometryBuffer(get(), type, 0, format, sizeof(Element), count);
    embree().check();
    return static_cast<Element*>(memory);
  }

  void attach(const EmbreeScene& scene, uint32_t id) {
    embree().rtcCommitGeometry(get());
    embree().rtcAttachGeometryByID(scene.get(), get(), id);
  }

 private:
  std::unique_ptr<RTCGeometryTy, void (*)(RTCGeometry)> handle_;
};

const vec3* add_triangles(const EmbreeScene& scene, uint32_t id, const Mesh& mesh, const dmat4& matrix) {
  Geometry geometry(RTC_GEOMETRY_TYPE_TRIANGLE);
  vec3* vertices = geometry.buffer<vec3>(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions.size());
  std::ranges::transform(mesh.positions, vertices,
                         [&](const vec3& position) { return transform_point(matrix, position); });
  std::ranges::copy(mesh.faces, geometry.buffer<uvec3>(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.faces.size()));
  geometry.attach(scene, id);
  return vertices;
}

void add_strokes(const EmbreeScene& scene, uint32_t id, const Instance& instance, const dvec3& origin,
                 const View& view) {
  const Mesh& mesh = *instance.mesh;
  const double slope = stroke_radius(instance) / view.focal.y;
  const auto ball_at = [&](uint32_t vertex) {
    const dvec3 point = transform_point(instance.matrix, mesh.positions[vertex]);
    return vec4(point - origin, slope * (view.orthographic ? 1 : std::max(view.to_camera(point).z, 0.0)));
  };
  const bool is_points = mesh.topology == Topology::Points;
  const int strokes_a_face = mesh.topology == Topology::Triangles ? 3 : 1;
  const size_t strokes = mesh.faces.size() * strokes_a_face;
  Geometry geometry(is_points ? RTC_GEOMETRY_TYPE_SPHERE_POINT : RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
  // Embree joins segments whose first vertices are consecutive, which these never are.
  vec4* balls = geometry.buffer<vec4>(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, strokes * (is_points ? 1 : 2));
  for (const uvec3& face : mesh.faces) {
    for (int edge = 0; edge < strokes_a_face; ++edge) {
      *balls++ = ball_at(face[edge]);
      if (!is_points) *balls++ = ball_at(face[(edge + 1) % 3]);
    }
  }
  if (!is_points) {
    auto* starts = geometry.buffer<uint32_t>(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, strokes);
    for (uint32_t stroke = 0; stroke < strokes; ++stroke) starts[stroke] = 2 * stroke;
  }
  geometry.attach(scene, id);
}

}  // namespace

void build_ray_geometry(Gpu& /*gpu*/, const RayGeometryInputs& inputs, RayGeometry& geometry) {
  const Stopwatch stopwatch("build tree");
  geometry = {.scene = new_scene(), .placed_vertices = std::vector<const vec3*>(inputs.drawables->instances().size())};
  uint32_t next_draw = 0;
  for (const Group& group : inputs.drawables->groups()) {
    const Instance& example = *group.instances[0];
    // One tree over all faces is the fastest to trace, as long as the copies take little memory.
    constexpr size_t few_faces = 50'000;
    const bool is_stroke = stroke_radius(example) > 0;
    const bool is_shared = !is_stroke && (group.instances.size() - 1) * example.mesh->faces.size() > few_faces;
    const EmbreeScene shared = is_shared ? new_scene() : nullptr;
    if (is_shared) {
      add_triangles(shared, 0, *example.mesh, dmat4(1));
      embree().rtcCommitScene(shared.get());
    }
    for (const Instance* each : group.instances) {
      const Instance& instance = *each;
      const uint32_t draw = next_draw++;
      const dmat4 matrix = translation(-inputs.origin) * instance.matrix;
      if (is_stroke) {
        add_strokes(geometry.scene, draw, instance, inputs.origin, inputs.stroke_view);
      } else if (!is_shared || glm::determinant(mat3(matrix)) == 0) {
        geometry.placed_vertices[draw] = add_triangles(geometry.scene, draw, *instance.mesh, matrix);
      } else {
        Geometry copy(RTC_GEOMETRY_TYPE_INSTANCE);
        const mat4 floats(matrix);
        embree().rtcSetGeometryInstancedScene(copy.get(), shared.get());
        embree().rtcSetGeometryTransform(copy.get(), 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &floats);
        copy.attach(geometry.scene, draw);
      }
    }
  }
  embree().rtcCommitScene(geometry.scene.get());
  embree().check();
}

}  // namespace limn
