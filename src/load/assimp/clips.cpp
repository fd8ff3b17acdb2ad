#include "load/assimp/clips.h"

namespace limn {
namespace {

/// A key lists only some of the shapes. The others keep the weights that they had.
Track morph_track(const aiMeshMorphAnim& channel, double ticks) {
  constexpr unsigned most_shapes = 4096;
  const std::span keys(channel.mKeys, channel.mNumKeys);
  Track track;
  for (const aiMeshMorphKey& key : keys) {
    for (const unsigned shape : std::span(key.mValues, key.mNumValuesAndWeights))
      track.width = std::max<size_t>(track.width, std::min(shape, most_shapes) + 1);
  }
  std::vector<double> weights(track.width);
  for (const aiMeshMorphKey& key : keys) {
    if (!std::isfinite(key.mTime) || (!track.times.empty() && key.mTime / ticks < track.times.back())) continue;
    for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i)
      weights[std::min(key.mValues[i], most_shapes)] = key.mWeights[i];
    track.times.push_back(key.mTime / ticks);
    track.values.insert(track.values.end(), weights.begin(), weights.end());
  }
  return track;
}

}  // namespace

Clip import_clip(const aiAnimation& animation, const std::map<std::string, int>& nodes) {
  const double ticks = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
  Clip clip{.name = animation.mName.data, .channels = {}};
  for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
    const auto node = nodes.find(channel->mNodeName.data);
    if (node == nodes.end()) continue;
    const auto add = [&, index = node->second]<class Key>(const Key* keys, unsigned count, auto set) {
      constexpr bool turns = std::is_same_v<Key, aiQuatKey>;
      Track track{.times = {}, .values = {}, .width = turns ? 4 : 3, .is_quaternion = turns};
      for (const Key& key : std::span(keys, count)) {
        if (!std::isfinite(key.mTime) || (!track.times.empty() && key.mTime / ticks < track.times.back())) continue;
        track.times.push_back(key.mTime / ticks);
        track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
        if constexpr (turns) track.values.push_back(key.mValue.w);
      }
      if (track.times.empty()) return;
      clip.duration = std::max(clip.duration, track.times.back());
      clip.channels.push_back({std::move(track), [=](ModelState& state, std::span<const double> v) {
                                 state.nodes[index].matrix.reset();  // Assimp gives all three parts for such a node
                                 set(state.nodes[index].transform, dvec4(v[0], v[1], v[2], v.back()));
                               }});
    };
    add(channel->mPositionKeys, channel->mNumPositionKeys, [](Transform& t, const dvec4& v) { t.position = v; });
    add(channel->mRotationKeys, channel->mNumRotationKeys,
        [](Transform& t, const dvec4& v) { t.rotation = rotation_from_quaternion(v); });
    add(channel->mScalingKeys, channel->mNumScalingKeys, [](Transform& t, const dvec4& v) { t.scale = v; });
  }
  for (const aiMeshMorphAnim* channel : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    const std::string name = channel->mName.data;
    const auto node = nodes.find(name.substr(0, name.rfind('*')));  // FBX adds which of the node's meshes
    Track track = morph_track(*channel, ticks);
    if (node == nodes.end() || track.times.empty()) continue;
    clip.duration = std::max(clip.duration, track.times.back());
    clip.channels.push_back(
        {std::move(track), [index = node->second](ModelState& state, std::span<const double> weights) {
           state.nodes[index].weights.assign(weights.begin(), weights.end());
         }});
  }
  return clip;
}

}  // namespace limn
