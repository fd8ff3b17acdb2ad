// libFuzzer's entry. LIMN_FUZZ_TARGET is one of the targets of scripts/fuzz.
#include <libdeflate.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "image/decode.h"
#include "image/radiance.h"
#include "load/scene_file/scene_file.h"
#include "output/outputs.h"

namespace limn {
namespace {

Path save(const std::string& bytes, const std::string& extension) {
  static const Path folder = std::filesystem::temp_directory_path() / fmt::format("limn-fuzz-{}", getpid());
  std::filesystem::create_directories(folder);
  Path file = folder / ("input." + extension);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

/// An archive of one file that is not compressed, since no mutation of a whole archive would pass its checksum.
std::string zip_of(const std::string& name, const std::string& content) {
  const auto word = [](size_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  const std::string facts = std::string(8, 0) + word(libdeflate_crc32(0, content.data(), content.size())) +
                            word(content.size()) + word(content.size()) + word(name.size());
  const std::string entry = std::string("PK\3\4\24\0", 6) + facts + name + content;
  const std::string directory = std::string("PK\1\2\24\0\24\0", 8) + facts + std::string(14, 0) + name;
  return entry + directory + "PK\5\6" + word(0) + word(0x10001) + word(directory.size()) + word(entry.size()) +
         std::string(2, 0);
}

/// Loads the bytes as a file, poses it and frames it, and decodes its textures: all that happens before GL.
void load(const std::string& bytes, const std::string& extension) {
  const Path file = save(bytes, extension);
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
    } else if (target == "png" || target == "ktx2") {
      limn::image_size({data, size}, 2048);
      limn::decode_image({data, size});
    } else if (target == "hdr") {
      limn::decode_radiance({data, size});
    } else if (target == "pattern") {
      limn::expand(text);
    } else if (target == "mtl") {
      limn::save(text, "mtl");
      limn::load("mtllib input.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "obj");
    } else if (target == "3mf") {
      limn::load(limn::zip_of("3D/3dmodel.model", text), target);
    } else {
      limn::load(text, target == "meshopt" ? "glb" : target);
    }
  } catch (const limn::Error&) {  // a refusal is the right answer to most of these
  }
  return 0;
}
