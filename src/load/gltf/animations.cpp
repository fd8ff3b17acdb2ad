#include "load/gltf/animations.h"

#include "base/text.h"
#include "load/gltf/properties.h"

namespace limn::gltf {
namespace {

using Values = std::span<const double>;

struct Target {
  size_t width = 0;  // 0 for something that does not affect the picture
  std::function<void(ModelState&, Values)> apply;
  bool is_quaternion = false;
  bool is_list = false;  // stored as scalars
};

Target node_target(const Model& model, size_t index, std::string_view path) {
  const Node& node = model.rest.nodes[index];
  const auto on_node = [index](auto set) { return [=](ModelState& state, Values v) { set(state.nodes[index], v); }; };
  if (path == "translation") return {3, on_node([](Node& n, Values v) { n.transform.position = {v[0], v[1], v[2]}; })};
  if (path == "scale") return {3, on_node([](Node& n, Values v) { n.transform.scale = {v[0], v[1], v[2]}; })};
  if (path == "rotation") {
    return {4, on_node([](Node& n, Values v) {
              n.transform.rotation = rotation_from_quaternion({v[0], v[1], v[2], v[3]});
            }),
            true};
  }
  if (path == "extensions/KHR_node_visibility/visible")
    return {1, on_node([](Node& n, Values v) { n.visible = v[0] != 0; })};
  if (node.mesh < 0 || model.meshes[node.mesh].empty() || !path.starts_with("weights")) return {};
  const size_t count = model.meshes[node.mesh][0].mesh->targets.size();
  if (path == "weights")
    return {count, on_node([](Node& n, Values v) { n.weights.assign(v.begin(), v.end()); }), false, true};
  const size_t slot = parse_number<size_t>(path.substr(path.find('/') + 1)).value_or(count);
  if (slot >= count) return {};
  return {1, on_node([=](Node& n, Values v) {
            n.weights.resize(count);
            n.weights[slot] = v[0];
          })};
}

template <class Owner>
Target property_target(std::vector<Owner> ModelState::*list, size_t index, std::string_view path) {
  for (const Property<Owner>& property : properties<Owner>()) {
    if (property.path != path) continue;
    return {property.width,
            [=, &property](ModelState& state, Values values) { property.set((state.*list)[index], values); }};
  }
  return {};
}

Target pointer_target(const Model& model, Field pointer) {
  std::string_view path;
  size_t index = 0;
  const auto points_into = [&](std::string_view list, size_t count) {
    if (!pointer.text().starts_with(list)) return false;
    path = std::string_view(pointer.text()).substr(list.size());
    const size_t slash = path.find('/');
    index = parse_number<size_t>(path.substr(0, slash)).value_or(count);
    if (index >= count || slash == std::string_view::npos) pointer.fail("it points to nothing in the file");
    path.remove_prefix(slash + 1);
    return true;
  };
  const ModelState& rest = model.rest;
  if (points_into("/nodes/", rest.nodes.size())) return node_target(model, index, path);
  if (points_into("/materials/", rest.materials.size() - 1))
    return property_target(&ModelState::materials, index, path);
  if (points_into("/cameras/", rest.cameras.size())) return property_target(&ModelState::cameras, index, path);
  if (points_into("/extensions/KHR_lights_punctual/lights/", rest.lights.size()))
    return property_target(&ModelState::lights, index, path);
  return {};
}

Track read_track(Field sampler, const Target& target, Accessors& accessors) {
  const std::string interpolation = sampler["interpolation"].text_or("LINEAR");
  const std::map<std::string, Ease> eases = {
      {"LINEAR", Ease::Linear}, {"STEP", Ease::Step}, {"CUBICSPLINE", Ease::Hermite}};
  if (!eases.contains(interpolation)) sampler["interpolation"].expected("LINEAR, STEP or CUBICSPLINE");
  Track track{
      accessors.read_numbers(accessors.index_from(sampler.required("input")), 1),
      accessors.read_numbers(accessors.index_from(sampler.required("output")), target.is_list ? 1 : target.width),
      target.width, eases.at(interpolation), target.is_quaternion};
  if (track.times.empty() || !std::ranges::is_sorted(track.times))
    sampler["input"].fail("the times are missing or do not rise");
  const size_t needed = track.times.size() * target.width * (track.ease == Ease::Hermite ? 3 : 1);
  if (track.values.size() != needed)
    sampler["output"].fail("{} keys need {} numbers, not {}", track.times.size(), needed, track.values.size());
  return track;
}

}  // namespace

std::vector<Clip> read_clips(const Model& model, Container& container, Accessors& accessors) {
  std::vector<Clip> clips;
  for (const Field animation : container.root()["animations"].items()) {
    Clip clip{animation["name"].text_or(""), 0, {}};
    const Field samplers = animation["samplers"];
    for (const Field channel : animation["channels"].items()) {
      const Field aim = channel.required("target");
      Target target;
      if (const Field pointer = aim.path("extensions/KHR_animation_pointer/pointer")) {
        target = pointer_target(model, pointer);
      } else if (aim["node"]) {
        target = node_target(model, aim["node"].index(model.rest.nodes.size(), "nodes"), aim.required("path").text());
      }
      if (target.width == 0) continue;
      Track track =
          read_track(samplers.item(channel.required("sampler").index(samplers.size(), "samplers")), target, accessors);
      clip.duration = std::max(clip.duration, track.times.back());
      clip.channels.push_back({std::move(track), std::move(target.apply)});
    }
    clips.push_back(std::move(clip));
  }
  return clips;
}

}  // namespace limn::gltf
