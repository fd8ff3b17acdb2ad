#include "base/text.h"
#include "load/scene_file/tables.h"

namespace limn::scene_file {
namespace {

constexpr Table<Orbit> orbit_table{
    "orbit", "eye = target + distance × (cos el · sin az, sin el, cos el · cos az).", [](Properties& p, Orbit& orbit) {
      p("azimuth", orbit.azimuth, any_number, "Degrees around Y, from +Z towards +X.");
      p("elevation", orbit.elevation, any_number, "Degrees above the horizon.");
      p("distance", orbit.distance, positive, "Default: as near as fits the posed geometry of the whole sequence.");
      p("radii", orbit.radii, positive, "The distance, in half diagonals of the box around that geometry.");
      p.at_most_one({"distance", "radii"});
      if (p["radii"]) p.timeline().replace(orbit.distance, std::nullopt);
    }};

constexpr Table<Intrinsics> intrinsics_table{
    "intrinsics", "In pixels, from the top left corner of the image.", [](Properties& p, Intrinsics& intrinsics) {
      p("fx", intrinsics.fx, positive, "The horizontal focal length. Default: `fy`, or from `fov`.");
      p("fy", intrinsics.fy, positive, "The vertical focal length. Default: `fx`.");
      p("cx", intrinsics.cx, any_number, "The principal point's x. Default: half the width.");
      p("cy", intrinsics.cy, any_number, "Its y. Default: half the height.");
    }};

constexpr Table<dvec3> path_table{
    "path", "A curve that the camera travels at an even speed.", [](Properties& p, dvec3& position) {
      auto& curve = p.keep(Curve());
      auto& duration = p.keep(4.0);
      auto& progress = p.keep(std::optional<double>());
      curve_properties(p, curve);
      p("duration", duration, positive, "Seconds from start to end.");
      p("progress", progress, any_number, "The share of the way, for keyframes. Default: time / `duration`.");
      if (!p.done()) return;
      Reading& reading = p.reading();
      if (!progress) reading.last_key = std::max(reading.last_key, duration);
      Timeline& timeline = reading.timeline;
      timeline.cancel(position);
      timeline.derive(position, !progress || p.is_changing(), [&, table = p.object()] {
        position = table.blame([&] { return point_along(curve, progress.value_or(timeline.now().time / duration)); });
      });
    }};

void camera_properties(Properties& p, Camera& camera) {
  p("type", camera.projection, Choice{"perspective|orthographic"}, "Clip planes are automatic for both.");
  p("orbit", camera.orbit, orbit_table, "Places the camera around its target. This is the default.");
  p("position", camera.position, vector3, "Places it at a point instead.");
  p("path", camera.position, path_table, "Moves it along a curve instead.");
  p("target", camera.target, vector3, "What it looks at. Default: the centre of the box around the whole sequence.");
  p("lookAt", camera.look_at, Text{"name"}, "An object, or a model's node, to follow instead.");
  p("up", camera.up, vector3, "The direction that is up in the picture.");
  p("fov", camera.fov, Number{0.001, 179}, "The vertical field of view, in degrees.");
  p("intrinsics", camera.intrinsics, intrinsics_table, "Replaces `fov`.");
  p("height", camera.height, positive, "What an orthographic camera sees, in scene units. Default: as little as fits.");
  p("margin", camera.margin, Number{0, 0.49},
    "The share of the picture that a fitted camera leaves empty on each side.");
  p("aperture", camera.aperture, not_negative,
    "The lens's diameter in scene units, for depth of field at `high` quality.");
  p("focus", camera.focus, positive, "The distance that is sharp. Default: the target's.");
  p("focusOn", camera.focus_on, Text{"name"}, "An object to keep sharp instead.");
  p("shutter", camera.shutter, Number{0, 4},
    "The share of a frame's time that the shutter is open, for motion blur at `high` quality.");
  if (!p.done()) return;
  p.at_most_one({"orbit", "position", "path"});
  p.at_most_one({"target", "lookAt"});
  p.at_most_one({"focus", "focusOn"});
  p.derive(camera.up, [&camera, up = p["up"]] {
    if (up && camera.up == dvec3(0)) up.expected("a direction");
  });
  // What this file gives wins over what an included one gave.
  if (p["orbit"]) p.timeline().replace(camera.position, std::nullopt);
  if (p["target"]) camera.look_at.clear();
}

using Viewpoints = std::vector<Viewpoint>;

const std::vector<std::pair<std::string, dvec2>> sides = {{"front", {0, 0}},  {"right", {90, 0}}, {"back", {180, 0}},
                                                          {"left", {-90, 0}}, {"top", {0, 90}},   {"bottom", {0, -90}}};

constexpr int most_views = 100'000;

std::string numbered(int index, int count) {
  return fmt::format("{:0{}}", index, std::max<size_t>(std::to_string(count - 1).size(), 2));
}

void add_ring(Viewpoints& views, int count, double elevation) {
  for (int i = 0; i < count; ++i)
    views.push_back({"ring" + numbered(i, count), "", dvec2(360.0 * i / count, elevation)});
}

/// A Fibonacci spiral covers the sphere evenly. The seed turns it and jitters its points.
void add_sphere(Viewpoints& views, int count, const dvec2& elevations, uint64_t seed) {
  const dvec2 heights = glm::sin(glm::radians(elevations));
  for (int i = 0; i < count; ++i) {
    const double height = std::lerp(heights.y, heights.x, (i + Hash().add(seed).add(i).unit()) / count);
    const double turns = Hash().add(seed).unit() + i / std::numbers::phi;
    views.push_back(
        {"sphere" + numbered(i, count), "", dvec2(360 * glm::fract(turns), glm::degrees(std::asin(height)))});
  }
}

constexpr Table<Viewpoints> view_set_table{
    "views", "A set of views that share one distance.", [](Properties& p, Viewpoints& views) {
      bool is_sphere = false;
      int count = 8;
      double elevation = Orbit().elevation;
      dvec2 elevations(-90, 90);
      constexpr Number angle{-90, 90, false, true};
      p("type", is_sphere, Choice{"ring|sphere"},
        "Evenly around Y, or evenly over a sphere and turned by the scene's `seed`.");
      p("count", count, fixed_whole(1, most_views), "How many.");
      p("elevation", elevation, angle, "Of a ring, in degrees.");
      p("elevations", elevations, Vector{2, angle}, "The lowest and highest of a sphere.");
      if (!p.done()) return;
      if (is_sphere) return add_sphere(views, count, elevations, p.reading().seed);
      add_ring(views, count, elevation);
    }};

void add_angles(Viewpoints& views, const dvec2& angles) {
  views.push_back({fmt::format("az{:g}_el{:g}", angles.x, angles.y), "", angles});
}

void add_named(Viewpoints& views, Field field, const Reading& reading) {
  const std::string word = lower_case(field.text());
  for (const auto& [name, angles] : sides) {
    if (word == name || word == "six") views.push_back({name, "", angles});
  }
  if (word == "iso") views.push_back({word, "", dvec2(45, glm::degrees(std::atan(std::sqrt(0.5))))});
  const std::vector<std::string_view> parts = split(word, ",:");
  if (parts.size() == 2 && (parts[0] == "ring" || parts[0] == "sphere")) {
    const int count = parse_number<int>(parts[1]).value_or(0);
    if (count < 1 || count > most_views)
      field.expected(fmt::format("a count from 1 to {} after the colon", most_views));
    return parts[0] == "ring" ? add_ring(views, count, Orbit().elevation)
                              : add_sphere(views, count, {-90, 90}, reading.seed);
  }
  const dvec2 angles(parse_number<double>(parts[0]).value_or(infinity),
                     parse_number<double>(parts.back()).value_or(infinity));
  if (parts.size() == 2 && std::isfinite(angles.x + angles.y)) add_angles(views, angles);
  if (views.empty()) views.push_back({field.text(), field.text(), {}});
}

}  // namespace

constinit const Table<Camera> camera_table{"camera", "Where the picture is taken from.", camera_properties};

constinit const Custom<Viewpoints> views_codec{
    [](Catalogue& catalogue) -> Type {
      const Type each = any_of(
          {Text{"names"}.type(catalogue), Vector{2, {.fixed = true}}.type(catalogue), view_set_table.type(catalogue)});
      return {"list of " + each.words, fmt::format(R"({{"type":"array","items":{}}})", each.schema)};
    },
    [](Field field, Reading& reading, Viewpoints& all) {
      all.clear();
      int group = 0;
      for (const Field item : field.items()) {
        Viewpoints views;
        if (item.is_text()) add_named(views, item, reading);
        if (item.is_list()) add_angles(views, {Vector{2, {}}.plain(item)[0], item.item(1).number()});
        if (views.empty()) view_set_table.read(item, reading, views);
        for (Viewpoint& view : views) all.emplace_back(std::move(view)).group = group;
        ++group;
      }
    }};

}  // namespace limn::scene_file
