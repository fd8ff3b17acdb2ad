#include "geometry/surfaces.h"
#include "load/scene_file/tables.h"
#include "scene/placing.h"

namespace limn::scene_file {
namespace {

constexpr Custom<dmat4> matrix_codec{
    [](Catalogue& catalogue) {
      return Vector{16, {}}.type(catalogue);
    },
    [](Field field, Reading& reading, dmat4& matrix) {
      const auto store = [field](const Numbers& numbers, dmat4& target) {
        if (numbers[3] != 0 || numbers[7] != 0 || numbers[11] != 0 || std::abs(numbers[15] - 1) > 1e-9) {
          field.fail(
              "the matrix goes column by column, with the translation in its 13th to 15th numbers, and no perspective");
        }
        std::ranges::copy(numbers, &target[0][0]);
      };
      read_numbers(
          field, reading, matrix,
          [](Field leaf) {
            return Vector{16, {}}.plain(leaf);
          },
          store);
    }};

constexpr Custom<Numbers> weights_codec{
    [](Catalogue& catalogue) { return changing(list_of(any_number).type(catalogue), catalogue); },
    [](Field field, Reading& reading, Numbers& weights) {
      if (field.is_list()) return list_of(any_number).read(field, reading, weights);
      const auto store = [](const Numbers& numbers, Numbers& target) { target = numbers; };
      read_numbers(
          field, reading, weights, [](Field leaf) { return leaf.numbers(); }, store);
    }};

constexpr Custom<uint8_t> mask_codec{[](Catalogue& catalogue) { return Text{"name"}.type(catalogue); },
                                     [](Field field, Reading& reading, uint8_t& bit) {
                                       const size_t index =
                                           std::ranges::find(reading.masks, field.text()) - reading.masks.begin();
                                       if (index >= 8) field.fail("a scene has at most 8 masks");
                                       if (index == reading.masks.size()) reading.masks.push_back(field.text());
                                       bit = 1 << index;
                                     }};

/// Lists a property that is read later, once what its objects inherit is known.
constexpr Custom<Field> later_objects{[](Catalogue& catalogue) { return list_of(object_table).type(catalogue); },
                                      [](Field field, Reading&, Field& value) { value = field; }};

void trait_properties(Properties& p, Traits& traits) {
  p("castShadow", traits.casts_shadow, Flag(), "Children inherit this and the next five.");
  p("receiveShadow", traits.receives_shadow, Flag(), "Whether lights' shadows fall on it.");
  p("clipped", traits.clipped, Flag(), "Whether the scene's `clipPlanes` cut it.");
  p("cutsMask", traits.cuts_mask, mask_codec,
    "The object is not seen. Its outline on screen becomes the stencil mask of this name.");
  p("showsIn", traits.shows_in_mask, mask_codec, "The object shows only inside this mask.");
  p("hidesIn", traits.hides_in_mask, mask_codec, "The object shows only outside this mask.");
}

MaterialRef default_material() {
  static const MaterialRef material = [] {
    Material grey;
    grey.color = vec3(0.6F);
    return std::make_shared<const Material>(grey);
  }();
  return material;
}

MaterialRef white_material() {
  static const MaterialRef material = std::make_shared<const Material>();
  return material;
}

/// Particles that are given no look are soft dots.
void dress_particles(Object& object) {
  static const MeshRef quad = seal(quad_mesh(dvec2(0.1)));
  static const MaterialRef dot = [] {
    Material soft;
    soft.lighting = Lighting::Unlit;
    soft.alpha_mode = AlphaMode::Blend;
    soft.maps[Map::Color].texture =
        texture_from_pixels(gradient_image({vec4(1), vec4(1, 1, 1, 0.35), vec4(1, 1, 1, 0)}, 0, true));
    return std::make_shared<const Material>(soft);
  }();
  object.mesh = quad;
  object.traits.faces_camera = true;
  if (!object.material) object.material = dot;
}

std::string default_label(const Properties& p, const Object& object) {
  if (!object.name.empty()) return object.name;
  if (p["model"]) return path_from(p["model"]).stem();
  if (object.mesh || object.children.size() != 1) return "";
  const Object& only = object.children[0];  // a group that merely places one thing
  return only.label.empty() ? only.default_label : only.label;
}

void read_inner_objects(Properties& p, Object& object) {
  constexpr int deepest = 100;
  Reading& reading = p.reading();
  const Object* outer = std::exchange(reading.parent, &object);
  if (reading.depth++ >= deepest) p.object().fail("objects are nested deeper than {}", deepest);
  if (p["include"]) include_objects(p["include"], p["children"].size(), reading, object);
  more_of(object_table).read(p["children"], reading, object.children);
  auto& details = p.keep(std::vector<Object>());
  list_of(object_table).read(p["details"], reading, details);
  reading.parent = outer;
  --reading.depth;
  for (const Field detail : p["details"].items()) (void)detail.required("below");
  if (details.empty()) return;
  p.derive(object.details, [&] {
    object.details = details;
    std::ranges::stable_sort(object.details, std::greater<>(), &Object::below);
  });
}

void inherit(Properties& p, Object& object) {
  const Object* parent = p.reading().parent;
  if (parent == nullptr) return;
  object.traits = parent->traits;
  if (!p["material"]) p.timeline().copy(object.material, parent->material);
}

/// Sets `result` to `object`, fitted and stood. It is measured with the channels since `start` at time 0.
void place(Properties& p, const Timeline::Mark& start, const Object& object, const std::optional<double>& fit,
           bool stand, Object& result) {
  Timeline& timeline = p.timeline();
  p.derive(result, [&, start, end = timeline.mark(), stand, table = p.object()] {
    const Instant now = timeline.now();
    result = object;
    if (now.time != 0) timeline.play({.frame = now.frame, .time = 0}, start, end);
    Object at_rest = object;
    if (now.time != 0) timeline.play(now, start, end);
    table.blame([&] {
      if (fit) fit_object(result, at_rest, *fit);
      if (stand) stand_object(result, at_rest);
    });
  });
}

void object_properties(Properties& p, Object& result) {
  const Timeline::Mark start = p.timeline().mark();
  const bool is_placed = p["fit"] || p["stand"];
  Object& object = is_placed ? p.keep(Object()) : result;
  if (p.object()) inherit(p, object);
  ModelOptions model;
  Field later;
  auto& fit = p.keep(std::optional<double>());
  bool stand = false;
  p("name", object.name, Text(), "For cameras to look at, and for annotations.");
  p("shape", object.mesh, shape_codec, "Centred on the object's origin, unless you give its points.");
  p("material", object.material, material_codec,
    "Default: the parent's, or a plain grey. On a model, it replaces all materials.");
  model_properties(p, model);
  transform_properties(p, object.matrix);
  p("fit", fit, positive,
    "Scales the object, with its children and lights, until its longest side is this, and centres it. It is measured "
    "as at time 0, with no clip playing. Default: no.");
  p("stand", stand, Flag(),
    "Moves it, or each of its copies, up or down until its lowest point is at its origin's height, after `rotation` "
    "and `scale`. Children count as at time 0.");
  p("children", later, later_objects, "They move with this object. Default: none.");
  p("include", later, file_name, "A scene file whose objects and lights become children.");
  p("lights", object.lights, list_of(light_table),
    "They move with this object, and are copied with it. Default: none.");
  p("instances", object.instances, instances_codec, "Draws the object, with its children, once for each of these.");
  p("particles", object.instances, particles_codec,
    "Draws it once for each particle. With no shape, a particle is a soft dot 0.1 wide.");
  p("details", later, later_objects,
    "Levels of detail: objects with `below`, one of which replaces the shape or model. Default: none.");
  p("below", object.below, not_negative,
    "A level of detail shows where the full object would be fewer pixels than this across.");
  p("weights", object.weights, weights_codec, "One for each of a mesh's `morphs`. Default: zeros.");
  p("visible", object.visible, Flag(), "Hides the object and its children.");
  trait_properties(p, object.traits);
  p("id", object.id, fixed_whole(0, UINT32_MAX),
    "For the `id` pass. With 0, it inherits its parent's, or at the top takes the lowest that is unused.");
  p("ids", object.id_scope, Choice{"object|node|instance"},
    "Gives each of a model's nodes, or each instance, the next id that is unused.");
  p("class", object.label, Text(),
    "The class in annotations, which all its copies share. Default: the name, or else the stem of the model's file.");
  if (!p.done()) return;

  Reading& reading = p.reading();
  p.at_most_one({"shape", "model"});
  p.at_most_one({"instances", "particles"});
  if (++reading.objects > limits::instances / 8)
    p.object().fail("there are more than {} objects", limits::instances / 8);
  reading.has_lights |= !object.lights.empty();
  if (model.file) use_model(model, p["material"], reading, object);
  read_inner_objects(p, object);
  object.traits.faces_camera = faces_camera(p["shape"]);
  if (p["particles"] && !object.mesh && !object.use && object.children.empty()) dress_particles(object);
  if (object.mesh && !object.material)
    object.material = object.mesh->colors.empty() ? default_material() : white_material();
  if (object.weights.size() > (object.mesh ? object.mesh->targets.size() : 0))
    p["weights"].fail("there are more weights than the shape has morphs");
  object.default_label = default_label(p, object);
  if (is_placed) place(p, start, object, fit, stand, result);
}

}  // namespace

constinit const Custom<dmat3> rotation_codec{
    [](Catalogue& catalogue) {
      return changing({"3 or 4 numbers", R"({"type":"array","minItems":3,"maxItems":4,"items":{"type":"number"}})"},
                      catalogue);
    },
    [](Field field, Reading& reading, dmat3& rotation) {
      const auto plain = [](Field leaf) {
        return Vector{leaf.is_list() && leaf.size() == 4 ? 4U : 3U, {}}.plain(leaf);
      };
      const auto store = [](const Numbers& n, dmat3& target) {
        target = n.size() == 3 ? rotation_from_euler({n[0], n[1], n[2]})
                               : rotation_from_quaternion({n[0], n[1], n[2], n[3]});
      };
      read_numbers(field, reading, rotation, plain, store, true);
    }};

void transform_properties(Properties& p, dmat4& matrix) {
  auto& transform = p.keep(Transform());
  auto& given = p.keep(std::optional<dmat4>());
  p("position", transform.position, vector3, "In the parent's space.");
  p("rotation", transform.rotation, rotation_codec,
    "Degrees about X, Y and Z, as in three.js, or a quaternion [x, y, z, w]. Keys of 0 and 720 degrees give two turns. "
    "Default: none.");
  p("scale", transform.scale, Vector{3, any_number, true}, "A negative one mirrors.");
  p("matrix", given, matrix_codec,
    "Column by column, as in glTF. It may shear, and applies before the three above. Default: none.");
  p.derive(matrix, [&] { matrix = given ? transform.matrix() * *given : transform.matrix(); });
}

constinit const Table<Object> object_table{"object", "Something in the scene: a shape, a model or a group.",
                                           object_properties};

}  // namespace limn::scene_file
