#include "load/camera_file.h"
#include "load/scene_file/tables.h"
#include "scene/studio.h"

namespace limn::scene_file {
namespace {

constexpr Number frame_count = fixed_whole(1, limits::frames);
constexpr Number fixed_number{.fixed = true};

constexpr Table<OutputSettings> output_table{
    "output", "The picture.", [](Properties& p, OutputSettings& output) {
      p("size", output.size, Vector{2, fixed_whole(1, limits::image_side), true}, "Width and height in pixels.");
      p("quality", output.quality, Choice{"draft|standard|high"},
        "`draft` takes one sample a pixel and `standard` four. `high` traces rays, for true reflections, refraction, "
        "soft shadows and bounced light.");
      p("samples", output.samples, fixed_whole(1, 4096),
        "About how many a noisy pixel takes at `high`. Default: 16, or 64 with an aperture or a shutter.");
      p("tonemap", output.tonemap, Choice{"neutral|agx|aces|none"},
        "How bright light is brought into range. `neutral` is Khronos PBR Neutral.");
      p("exposure", output.exposure, Number{-64, 64}, "In stops. It leaves backgrounds and unlit materials alone.");
      p("crop", output.crop, Vector{4, fixed_whole(0, limits::image_side)},
        "Renders only this x, y, width and height of the picture. Default: all.");
      p("dither", output.dither_levels, fixed_whole(0, 256),
        "Ordered dithering to this many levels a channel. 256 only hides banding, and 0 is off.");
      p("bits", output.bits, fixed_whole(8, 16), "8 or 16, for each channel of a colour PNG.");
      p("compression", output.compression, fixed_whole(1, 9), "For PNG and EXR: 1 is fastest and 9 smallest.");
      p("lossyQuality", output.lossy_quality, fixed_whole(1, 100),
        "For JPEG, WebP and video. At 100, WebP is lossless.");
      if (!p.done()) return;
      if (output.bits % 8 != 0) p["bits"].expected("8 or 16");
      if (output.dither_levels == 1) p["dither"].expected("0, or at least 2 levels");
    }};

constexpr Table<Ground> ground_table{
    "ground", "An unseen floor that shows a soft contact shadow, in alpha too.", [](Properties& p, Ground& ground) {
      p("height", ground.height, any_number, "Default: the lowest point of the whole sequence.");
      p("opacity", ground.opacity, share, "Of the darkest shadow.");
    }};

constexpr Table<Fog> fog_table{
    "fog", "Fades surfaces with their distance from the camera.", [](Properties& p, Fog& fog) {
      p("type", fog.type, Choice{"linear|exponential"}, "`linear` uses `near` and `far`, and `exponential` `density`.");
      p("color", fog.color, Color(), "It comes out as written, so that it can match the background.");
      p("near", fog.near, not_negative, "Where it starts.");
      p("far", fog.far, not_negative, "Where it hides everything.");
      p("density", fog.density, not_negative, "A surface keeps exp(-density × distance) of its colour.");
      if (p["density"] && !p["type"]) fog.type = FogType::Exponential;
      if (!p.done()) return;
      p.derive(fog, [&fog, table = p.object()] {
        if (fog.type == FogType::Linear && fog.far <= fog.near) table.fail(R"("far" must lie beyond "near")");
      });
    }};

constexpr Table<AmbientOcclusion> occlusion_table{
    "ambientOcclusion",
    "Darkens ambient and environment light in corners, from the depth buffer. `high` quality has the real thing "
    "instead.",
    [](Properties& p, AmbientOcclusion& occlusion) {
      p("radius", occlusion.radius, positive,
        "How far it looks, in scene units. Default: a twelfth of the picture's height at the camera's target.");
      p("strength", occlusion.strength, Number{0, 8}, "Above 1 exaggerates.");
    }};

constexpr Table<Bloom> bloom_table{
    "bloom", "A glow around what is bright.", [](Properties& p, Bloom& bloom) {
      p("threshold", bloom.threshold, not_negative, "Only light above this glows. White is 1.");
      p("strength", bloom.strength, not_negative, "The share of that light that is spread.");
      p("radius", bloom.radius, Number{0.001, 1}, "How far, as a share of the picture's height.");
    }};

constexpr Table<ClipPlane> clip_plane_table{"clipPlane", "Cuts away geometry, and its shadow.",
                                            [](Properties& p, ClipPlane& plane) {
                                              p("normal", plane.normal, vector3, "Points to the side that stays.");
                                              p("point", plane.point, vector3, "A point on the plane.");
                                              p.derive(plane, [&plane, normal = p["normal"]] {
                                                if (plane.normal == dvec3(0)) normal.expected("a direction");
                                              });
                                            }};

struct Animation {
  Timing timing;
  Field clip;
};

constexpr Table<Animation> animation_table{
    "animation", "Frame i shows the time `start` + i / `fps`.", [](Properties& p, Animation& animation) {
      Timing& timing = animation.timing;
      p("frames", timing.frames, frame_count, "Default: from `duration`.");
      p("duration", timing.duration, Number{0, limits::magnitude, false, true},
        "Seconds, without the last moment, so that a loop repeats no frame. Default: to the last key or the end of the "
        "longest clip.");
      p("fps", timing.fps, Number{0.001, 100'000, false, true}, "Frames a second.");
      p("start", timing.start, fixed_number, "The time of frame 0.");
      p("clip", animation.clip, clip_codec,
        "For every model that has it and is given none of its own; `true` is each one's first, and `all` plays each "
        "one's clips in turn. Default: the default pose.");
    }};

constexpr Table<Turntable> turntable_table{
    "turntable", "One full turn. Its number of frames alone may stand for this whole table.",
    [](Properties& p, Turntable& turntable) {
      p("frames", turntable.frames, fixed_whole(0, limits::frames),
        "Frame i is turned by 360 i / `frames` degrees, so the loop repeats none. 0 is no turntable.");
      p("mode", turntable.mode, Choice{"orbit|spin"}, "Moves the camera, or turns the subject under fixed lights.");
      p("subject", turntable.subject, Text{"name"}, "The top-level object that spins. Default: all.");
    }};

constexpr Custom<Turntable> turntable_codec{
    [](Catalogue& catalogue) {
      return any_of({frame_count.type(catalogue), turntable_table.type(catalogue)});
    },
    [](Field field, Reading& reading, Turntable& turntable) {
      if (field.is_object()) return turntable_table.read(field, reading, turntable);
      frame_count.read(field, reading, turntable.frames);
    }};

struct Contents {
  Scene scene;
  Animation animation;
  std::string camera_name;
  Field camera_file;
  std::vector<Camera> frame_cameras;
};

constexpr Custom<Contents> camera_codec{[](Catalogue& catalogue) {
                                          return any_of({camera_table.type(catalogue), Text{"name"}.type(catalogue)});
                                        },
                                        [](Field field, Reading& reading, Contents& contents) {
                                          contents.camera_name = field.is_text() ? field.text() : "";
                                          if (!field.is_text())
                                            camera_table.read(field, reading, contents.scene.camera);
                                        }};

constexpr Custom<bool> include_codec{[](Catalogue& catalogue) {
                                       return any_of({file_name.type(catalogue), list_of(file_name).type(catalogue)});
                                     },
                                     [](Field, Reading&, bool&) {}};

constexpr Custom<MaterialRef> definition_codec{[](Catalogue& catalogue) { return material_table.type(catalogue); },
                                               [](Field field, Reading& reading, MaterialRef& material) {
                                                 if (!field.is_object()) field.expected("an object");
                                                 material_codec.read(field, reading, material);
                                               }};

constexpr Choice up_axis{"y|z"};

constexpr Table<Contents> scene_table{
    "scene", "The top level of a scene file. Every key is optional.", [](Properties& p, Contents& contents) {
      Scene& scene = contents.scene;
      // `read_settings` and `read_files` have read the ones that are only checked here.
      std::string unused;
      int version = 1;
      bool includes = false;
      uint64_t seed = 0;
      std::optional<bool> z_up;
      auto& materials = p.keep(std::map<std::string, MaterialRef>());
      p("$schema", unused, Text(), "For editors. `limn schema` prints the schema.");
      p("version", version, fixed_whole(1, 1), "Of the format.");
      p("include", includes, include_codec,
        "Scene files that are read first. Their lists are joined with this file's, and their settings yield to it.");
      p("output", scene.output, output_table, "Size, quality and tone mapping.");
      p("background", scene.background, background_codec,
        "A colour comes out exactly as written. Default: transparent.");
      p("environment", scene.environment, environment_codec,
        "Default: the built-in studio if the scene names no lights either, and otherwise none.");
      p("lights", scene.lights, more_of(light_table), "A model's own lights shine besides. Default: none.");
      p("camera", contents, camera_codec,
        "A camera, or the name of one in `cameras` or in a model. Default: one that fits the scene.");
      p("cameras", scene.cameras, by_name(camera_table), "Cameras to choose by name. Default: none.");
      p("views", scene.viewpoints, views_codec,
        "Renders each: `front`, `back`, `left`, `right`, `top`, `bottom`, `iso`, `six`, `ring:N`, `sphere:N`, an "
        "azimuth and elevation, or a camera's name. Default: the camera.");
      p("cameraFile", contents.camera_file, file_name,
        "A nerfstudio transforms.json or a COLMAP text folder. Each of its views is one frame.");
      p("materials", materials, by_name(definition_codec), "Materials to use by name. Default: none.");
      p("objects", scene.objects, more_of(object_table), "What there is to see. Default: nothing.");
      p("animation", contents.animation, animation_table,
        "Makes a sequence. Default: one frame, or the whole of any clip that an object plays.");
      p("turntable", scene.turntable, turntable_codec,
        "Makes a sequence of one turn. It plays no clip by itself. Default: none.");
      p("ground", scene.ground, Switch<Ground>{ground_table}, "A contact shadow. Default: false.");
      p("fog", scene.fog, Switch<Fog>{fog_table}, "Default: false.");
      p("ambientOcclusion", scene.ambient_occlusion, Switch<AmbientOcclusion>{occlusion_table}, "Default: false.");
      p("bloom", scene.bloom, Switch<Bloom>{bloom_table}, "Default: false.");
      p("clipPlanes", scene.clip_planes, more_of(clip_plane_table), "At most 8. Default: none.");
      p("passes", scene.passes, more_of(shader_codec),
        "Full-screen shaders that define `pixel`, run in order on the tone-mapped picture. Default: none.");
      p("variant", unused, Text{"name"}, "The material variant for every model that has it. Default: none.");
      p("up", z_up, up_axis,
        "Which axis of the models points up. Default: as [each format](models.md#units-and-axes) has it.");
      p("seed", seed, fixed_whole(0, 9e15), "For random ranges and spheres of views.");
      if (!p.done()) return;
      if (scene.clip_planes.size() > 8) p["clipPlanes"].fail("there are more than 8 planes");
      for (size_t i = 0, count = p["passes"].size(); i < count; ++i)
        check_pixel_shader(p["passes"].item(i), scene.passes[scene.passes.size() - count + i]);
    }};

/// Reads what all other values may depend on.
void read_settings(const std::vector<Field>& roots, Reading& reading, Animation& animation) {
  for (const Field root : roots) {
    if (root["version"].is_number() && root["version"].number() > 1)
      root["version"].fail("this file is for a newer limn, which reads version {}", root["version"].dump());
    if (root["asset"]) root.fail("this is a glTF model; give it the extension .gltf");
    if (root["animation"]) animation_table.read(root["animation"], reading, animation);
    if (root["seed"]) reading.seed = uint64_t(seed_number.plain(root["seed"]));
    if (root["variant"]) reading.variant = root["variant"];
    if (root["up"]) reading.z_up = up_axis.index(root["up"]) == 1;
  }
  reading.clip = animation.clip;
  reading.fps = animation.timing.fps;
}

void collect_ids(const std::vector<Object>& objects, std::set<uint32_t>& ids) {
  for (const Object& object : objects) {
    ids.insert(object.id);
    collect_ids(object.children, ids);
  }
}

void assign_ids(std::vector<Object>& objects) {
  std::set<uint32_t> taken;
  collect_ids(objects, taken);
  uint32_t next = 1;
  for (Object& object : objects) {
    while (taken.contains(next)) ++next;
    if (object.id == 0) object.id = next++;
  }
}

void add_studio_light(Scene& scene) {
  const Environment& environment = scene.environment;
  if (environment.panorama != studio_panorama()) return;
  Light key = studio_key_light();
  key.color = environment.color * environment.intensity;
  key.direction = rotation_from_euler({0, environment.rotation, 0}) * key.direction;
  scene.lights.push_back(key);
}

void complete_views(Contents& contents, Reading& reading, bool has_size) {
  Scene& scene = contents.scene;
  if (scene.viewpoints.empty())
    scene.viewpoints.push_back({contents.camera_name.empty() ? "camera" : contents.camera_name, "", {}});
  for (Viewpoint& viewpoint : scene.viewpoints) {
    if (scene.cameras.contains(viewpoint.name)) viewpoint = {viewpoint.name, viewpoint.name, {}, viewpoint.group};
    if (viewpoint.camera.empty()) viewpoint.camera = contents.camera_name;
  }
  if (!contents.camera_file) return;
  const CameraFile file = read_camera_file(path_from(contents.camera_file), reading.assets);
  if (!has_size && file.size) scene.output.size = *file.size;
  contents.frame_cameras = file.cameras_at(scene.output.size);
}

/// Reads a file after those that it includes, leaving room for `more` objects.
void read_files(const std::vector<Field>& roots, size_t more, Reading& reading, Contents& contents) {
  const auto total = [&](std::string_view list) {
    size_t count = 0;
    for (const Field root : roots) count += root[list].size();
    return count;
  };
  Scene& scene = contents.scene;
  scene.objects.reserve(total("objects") + more);
  scene.lights.reserve(total("lights"));
  scene.clip_planes.reserve(total("clipPlanes"));
  scene.passes.reserve(total("passes"));
  auto& scope = reading.material_scopes.emplace_back();
  for (const Field root : roots) {
    for (const auto& [name, material] : root["materials"].members()) scope[name] = material;
  }
  for (const Field root : roots) scene_table.read(root, reading, contents);
  reading.material_scopes.pop_back();
}

Instant instant_of(const Timing& timing, Moment moment) {
  return {.frame = moment.frame, .time = timing.start + (moment.frame + moment.offset) / timing.fps};
}

Scene scene_at(const Contents& contents, Timeline& timeline, Moment moment) {
  timeline.play(instant_of(contents.scene.timing, moment));
  Scene scene = contents.scene;
  scene.time = timeline.now().time;
  assign_ids(scene.objects);
  add_studio_light(scene);
  if (moment.frame == 0 && moment.offset == 0)
    scene.frame_cameras = contents.frame_cameras;  // the sequence keeps these
  return scene;
}

}  // namespace

void include_objects(Field name, size_t more, Reading& reading, Object& object) {
  Timeline& timeline = reading.timeline;
  const Timeline::Mark start = timeline.mark();
  auto& contents = timeline.keep(Contents());
  read_files(reading.includes.roots_of(reading.includes.enter(name)), more, reading, contents);
  reading.includes.leave();
  reading.has_lights |= !contents.scene.lights.empty();
  object.children = std::move(contents.scene.objects);        // the objects themselves stay where they are
  const auto& own = timeline.keep(std::move(object.lights));  // and so do these
  const bool own_change = std::ranges::any_of(own, [&](const Light& light) { return timeline.changes(light); });
  timeline.derive(object.lights, own_change || timeline.has_channels_since(start), [&object, &own, &contents] {
    object.lights = own;
    std::ranges::copy(contents.scene.lights, std::back_inserter(object.lights));
  });
}

std::function<Scene(Moment)> read_scene(Field root, Reading& reading) {
  const std::vector<Field> roots = reading.includes.roots_of(root);
  const auto given = [&](std::string_view path) {
    return std::ranges::any_of(roots, [&](Field each) { return bool(each.path(path)); });
  };
  Timeline& timeline = reading.timeline;
  auto& contents = timeline.keep(Contents());
  read_settings(roots, reading, contents.animation);
  timeline.play(instant_of(contents.animation.timing, {}));
  read_files(roots, 0, reading, contents);
  check_model_choices(reading);

  Scene& scene = contents.scene;
  if (!given("environment") && !given("lights") && !reading.has_lights)
    scene.environment = {.panorama = studio_panorama(), .color = vec3(1)};
  complete_views(contents, reading, given("output/size"));
  const auto& crop = scene.output.crop;
  if (crop && (crop->z == 0 || crop->w == 0 || crop->x + crop->z > scene.output.size.x ||
               crop->y + crop->w > scene.output.size.y)) {
    root.fail("/output/crop is empty or leaves the picture of {}x{}", scene.output.size.x, scene.output.size.y);
  }
  if (const std::string& subject = scene.turntable.subject;
      !subject.empty() && std::ranges::count(scene.objects, subject, &Object::name) == 0) {
    root.fail("/turntable/subject: no top-level object is named \"{}\"", subject);
  }
  scene.timing = contents.animation.timing;
  const double end = std::max(reading.longest_clip, given("animation") ? reading.last_key : 0);
  if (!scene.timing.duration) scene.timing.duration = std::max(end - scene.timing.start, 0.0);
  scene.varies = timeline.has_channels_since({}) || reading.shaders_read_time;
  return [&contents, &timeline](Moment moment) { return scene_at(contents, timeline, moment); };
}

Type scene_type(Catalogue& catalogue) { return scene_table.type(catalogue); }

}  // namespace limn::scene_file
