#include "render/resources/textures.h"

#include "base/parallel.h"
#include "base/stopwatch.h"

namespace limn {

int Textures::first_level(const Texture& texture) const {
  const auto found = first_levels_.find(texture->serial);
  return found == first_levels_.end() ? 0 : found->second;
}

void Textures::decode(const TextureNeeds& needs, std::map<uint64_t, int> first_levels, int threads) {
  first_levels_ = std::move(first_levels);
  start_decoding(needs, threads);
}

void Textures::start_decoding(const TextureNeeds& needs, int threads) {
  if (decoding_.valid()) std::exchange(decoding_, {}).wait();  // an earlier job failed before it needed them
  std::erase_if(textures_, [](const auto& item) { return item.second.source.expired(); });
  std::erase_if(panoramas_, [](const auto& item) { return item.second.source.expired(); });

  std::vector<std::pair<size_t, std::function<void()>>> tasks;
  for (const auto& need : needs.textures) {
    Entry& entry = textures_[{need.first->serial, need.second}];
    const int first = first_level(need.first);
    const bool halves = first > 0 && need.first->decode_halved;
    if (entry.first_level > first || (halves && entry.first_level == 0)) entry = {};
    entry.source = need.first;
    if (!entry.levels.empty() || entry.texture.name() != 0) continue;
    entry.first_level = first;
    if (size_t(need.first->size.x) * need.first->size.y > huge_texels) threads = 1;
    tasks.emplace_back(need.first->cost,
                       [&entry, need, first] { entry.levels = decode_mipmaps(need.first, need.second, first); });
  }
  for (const Panorama& panorama : needs.panoramas) {
    PanoramaEntry& entry = panoramas_[panorama->serial];
    entry.source = panorama;
    if (entry.image.sharp_size == ivec2(0))
      tasks.emplace_back(panorama->cost, [&entry, panorama] { entry.image = prefilter(panorama->decode()); });
  }
  if (tasks.empty()) return;
  std::ranges::stable_sort(tasks, std::greater<>(), [](const auto& task) { return task.first; });
  decoding_ = std::async(threads > 1 ? std::launch::async : std::launch::deferred, [tasks = std::move(tasks), threads] {
    parallel_for(tasks.size(), threads, [&](size_t i) { tasks[i].second(); });
  });
}

void Textures::finish_decoding() {
  if (!decoding_.valid()) return;
  const Stopwatch stopwatch("decode");
  decoding_.get();
}

const Textures::Entry& Textures::on_device(const Texture& texture, Encoding encoding) {
  const std::pair key(texture->serial, encoding);
  if (const auto found = textures_.find(key); found != textures_.end() && found->second.texture.name() != 0)
    return found->second;
  finish_decoding();
  start_decoding({{{texture, encoding}}, {}}, 1);
  finish_decoding();

  const Stopwatch stopwatch("upload");
  Entry& entry = textures_[key];
  const Mipmaps all = std::exchange(entry.levels, {});
  std::span<const ByteImage> levels = all;
  while (std::max(levels[0].size.x, levels[0].size.y) > gl::integer(GL_MAX_TEXTURE_SIZE)) levels = levels.subspan(1);
  entry.texture =
      gl::Texture(encoding == Encoding::Linear ? GL_RGBA8 : GL_SRGB8_ALPHA8, levels[0].size, int(levels.size()));
  for (size_t level = 0; level < levels.size(); ++level) entry.texture.upload(levels[level].pixels.data(), int(level));
  return entry;
}

ivec2 Textures::size_of(const Texture& texture, Encoding encoding) {
  return on_device(texture, encoding).texture.size();
}

const Textures::Prefiltered& Textures::prefiltered(const Panorama& panorama) {
  if (const auto found = panoramas_.find(panorama->serial);
      found != panoramas_.end() && found->second.texture.name() != 0)
    return found->second;
  finish_decoding();
  start_decoding({{}, {panorama}}, 1);
  finish_decoding();

  const Stopwatch stopwatch("upload");
  Prefiltered& prefiltered = panoramas_[panorama->serial];
  prefiltered.texture = gl::Texture(GL_RGB9_E5, prefiltered.image.atlas.texels.size);
  prefiltered.texture.upload(std::exchange(prefiltered.image.atlas.texels, {}).pixels.data());
  return prefiltered;
}

GLuint Textures::sampler(const Sampling& sampling) {
  const auto [found, is_new] = samplers_.try_emplace(sampling, gl::Kind::Sampler);
  const GLuint name = found->second.get();
  if (!is_new) return name;
  constexpr std::array wraps = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  // By mipmap filter. The linear twin of each is the next number.
  constexpr std::array nearest = {GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR};
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[size_t(sampling.wrap_u)]);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[size_t(sampling.wrap_v)]);
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, sampling.magnify == Filter::Linear ? GL_LINEAR : GL_NEAREST);
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                      nearest[size_t(sampling.mipmap)] + (sampling.minify == Filter::Linear ? 1 : 0));
  return name;
}

void Textures::bind(const gl::Program& program, const std::string& name, const TextureUse& use, Encoding encoding) {
  const std::string uniform = "u_" + name;
  if (!program.has(gl::Uniform::generated(uniform))) return;
  const Entry& entry = on_device(use.texture, encoding);
  const gl::Texture& texture = entry.texture;
  // Finer levels that an earlier picture needed are hidden, so that this one does not depend on that.
  const int hidden = std::max(first_level(use.texture) - entry.first_level, 0);
  texture.set(GL_TEXTURE_BASE_LEVEL, hidden);
  program.bind(gl::Uniform::generated(uniform), texture, sampler(use.sampling));
  program.set(gl::Uniform::generated(uniform + "Size"), vec2(texture.size() >> hidden));
  const vec2 turn(std::cos(use.rotation), std::sin(use.rotation));  // as KHR_texture_transform composes them
  program.set(gl::Uniform::generated(uniform + "Transform"),
              std::array{vec2(turn.x, -turn.y) * use.scale.x, vec2(turn.y, turn.x) * use.scale.y, use.offset});
}

}  // namespace limn
