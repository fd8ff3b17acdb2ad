// libFuzzer's entry. LIMN_FUZZ_TARGET is one of the targets of scripts/fuzz.
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "image/decode.h"
#include "image/radiance.h"
#include "load/scene_file/scene_file.h"
#include "output/outputs.h"

namespace limn {
namespace {

/// Loads the bytes as a file, poses it and frames it, and decodes its textures: all that happens before GL.
void load(ByteView bytes, const std::string& extension) {
  static const Path folder = std::filesystem::temp_directory_path() / fmt::format("limn-fuzz-{}", getpid());
  std::filesystem::create_directories(folder);
  const Path file = folder / ("input." + extension);
  std::ofstream(file, std::ios::binary) << as_text(bytes);
  Assets assets;
  assets.begin({});
  // Two frames are enough, and a fuzzed count of millions would only be slow.
  std::vector<Override> overrides = {{"/animation/frames", "2", "fuzz"}, {"/turntable/frames", "2", "fuzz"}};
  if (extension != "json") overrides.push_back({"/animation/clip", "true", "fuzz"});
  Sequence sequence(open_scene(file, {}, overrides, assets));
  const Shot shot = sequence.shot(0, {1});
  for (size_t i = 0; extension != "json" && i < std::min<size_t>(shot.world->instances.size(), 4); ++i) {
    for (const auto& [map, use] : shot.world->instances[i].material->maps) use.texture->decode();
  }
}

void expand(const std::string& text) {
  const Output output(text);
  const Path hostile = output.pattern.expand({"../n", "../v", "/x", "1x1", 7});
  const Path harmless = output.pattern.expand({"_/n", "v", "x", "1x1", 7});
  if (std::distance(hostile.begin(), hostile.end()) != std::distance(harmless.begin(), harmless.end())) std::abort();
}

}  // namespace
}  // namespace limn

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const chosen = std::getenv("LIMN_FUZZ_TARGET");
  const std::string target = chosen != nullptr ? chosen : "json";
  const std::string text(limn::as_text({data, size}));
  try {
    if (target == "frames") {
      if (limn::select_frames(text, 1000).empty()) std::abort();
    } else if (target == "png") {
      limn::image_size({data, size}, 2048);
      limn::decode_image({data, size});
    } else if (target == "hdr") {
      limn::decode_radiance({data, size});
    } else if (target == "pattern") {
      limn::expand(text);
    } else {
      limn::load({data, size}, target);
    }
  } catch (const limn::Error&) {  // a refusal is the right answer to most of these
  }
  return 0;
}
