#pragma once

#include <future>
#include <set>

#include "gl/program.h"
#include "image/prefilter.h"
#include "scene/material.h"

namespace limn {

struct TextureNeeds {
  std::set<std::pair<Texture, Encoding>> textures;
  std::set<Panorama> panoramas;
  std::set<Texture> whole = {};  // those that are not laid on a mesh by its UV coordinates
};

/// Images on the device, for as long as the scene holds on to them. Decoding needs no GL, so it can run before a fork
/// or while the context starts.
class Textures {
 public:
  struct Prefiltered {
    PrefilteredPanorama image;
    gl::Texture texture;
  };

  /// Starts to decode those that are new, in the background if there is more than one thread.
  /// Until the next call, a texture whose serial is in `first_levels` has no mipmaps finer than that.
  void decode(const TextureNeeds& needs, std::map<uint64_t, int> first_levels, int threads);
  /// Waits for that, and fails if it did.
  void finish_decoding();

  /// Sets u_NAME, u_NAMESize and u_NAMETransform, if the program reads the texture.
  void bind(const gl::Program& program, const std::string& name, const TextureUse& use, Encoding encoding);
  ivec2 size_of(const Texture& texture, Encoding encoding);
  const Prefiltered& prefiltered(const Panorama& panorama);

 private:
  struct Entry {
    std::weak_ptr<const void> source;
    int first_level = 0;  // of those that it holds, which may be more than this picture is to see
    Mipmaps levels;
    gl::Texture texture;
  };
  struct PanoramaEntry : Prefiltered {
    std::weak_ptr<const void> source;
  };

  void start_decoding(const TextureNeeds& needs, int threads);
  [[nodiscard]] int first_level(const Texture& texture) const;
  const Entry& on_device(const Texture& texture, Encoding encoding);
  GLuint sampler(const Sampling& sampling);

  std::map<std::pair<uint64_t, Encoding>, Entry> textures_;
  std::map<uint64_t, int> first_levels_;
  std::map<uint64_t, PanoramaEntry> panoramas_;
  std::map<Sampling, gl::Name> samplers_;
  std::future<void> decoding_;
};

}  // namespace limn
