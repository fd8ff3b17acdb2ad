#include <unistd.h>

#include "base/error.h"
#include "batch/machine.h"
#include "batch/wire.h"
#include "output/pattern.h"
#include "properties.h"
#include "render/film/tiles.h"
#include "render/trace/sampling.h"

namespace limn {
namespace {

TEST(Patterns, SpellAFrameInThreeWays) {
  for (const char* text : {"{name}/####.png", "{name}/%04d.png", "{name}/{frame:4}.png"}) {
    EXPECT_EQ(Pattern(text).expand({"a/b", "", "", "", 12}), "a/b/0012.png");
  }
  EXPECT_EQ(Pattern("100%_a%20d.png").expand({}), "100%_a%20d.png");
  EXPECT_THROW(Pattern("{nmae}.png"), Error);
}

TEST(Patterns, KeepAnyNameInsideTheirFolder) {
  holds([] {
    const auto hostile = [] { return *rc::gen::container<std::string>(rc::gen::elementOf(std::string("./\\a-"))); };
    const Path path = Pattern("out/{variant}/{view}/{name}.png").expand({hostile(), hostile(), hostile(), "", 0});
    RC_ASSERT(path.lexically_normal().string().starts_with("out/"));
    RC_ASSERT(std::count(path.begin(), path.end(), "..") == 0);
  });
}

TEST(Frames, AreSelectedWithInclusiveEnds) {
  EXPECT_EQ(select_frames("1, 5,10-12,4-8:2,5", 13), (std::vector{1, 4, 5, 6, 8, 10, 11, 12}));
  EXPECT_EQ(select_frames("11-", 13), (std::vector{11, 12}));
  for (const char* wrong : {"13", "5-2", "a", "1-2:0", "1,,2", "-1"})
    EXPECT_THROW(select_frames(wrong, 13), Error) << wrong;
}

TEST(Tiles, CoverEachPixelOnce) {
  holds([] {
    const Rect rect{ivec2(3), ivec2(any_int(4, 32768), any_int(4, 32768))};
    size_t area = 0;
    for (const Rect& tile : tiles_of(rect, usual_tile_pixels, 16384)) {
      RC_ASSERT(bool(tile.clipped(rect) == tile));
      RC_ASSERT(tile.area() < usual_tile_pixels + 20'000);
      area += tile.area();
    }
    RC_ASSERT(area == rect.area());
  });
}

TEST(Samples, TakeEachStratumOnce) {
  holds([] {
    const int count = any_int(1, 4096);
    std::set<int> strata;
    const auto use = Sample::Use(any_int(0, 3));
    for (int index = 0; index < count; ++index) strata.insert(int(Sample{index, count}.in_square(use).x * count));
    RC_ASSERT(int(strata.size()) == count);
  });
}

TEST(Parts, AreRefusedWhenDamagedOrOfAnotherRecipe) {
  Piece piece;
  piece.text = "text";
  piece.bytes = {1, 2, 3};
  Bytes file = pack_piece(piece, 7);
  EXPECT_EQ(unpack_piece(file, 7).value_or(Piece()).bytes, piece.bytes);
  EXPECT_FALSE(unpack_piece(file, 8));
  file.pop_back();
  EXPECT_FALSE(unpack_piece(file, 7));
}

Allowance allowance_of(const std::map<std::string, std::string>& files) {
  const Path root = std::filesystem::temp_directory_path() / fmt::format("limn-test-{}", getpid());
  for (const auto& [path, text] : files) write_file(root / path, as_bytes(text));
  const Allowance allowance = read_allowance(root);
  std::filesystem::remove_all(root);
  return allowance;
}

TEST(Machine, TakesTheTightestLimitsOfEitherCgroupVersion) {
  const Allowance two = allowance_of({{"proc/self/cgroup", "0::/pod/box\n"},
                                      {"sys/fs/cgroup/pod/cpu.max", "50000 100000\n"},
                                      {"sys/fs/cgroup/pod/box/cpu.max", "max 100000\n"},
                                      {"sys/fs/cgroup/pod/box/memory.max", "900000000\n"}});
  EXPECT_EQ(usable_cpus(two), 1);
  EXPECT_EQ(default_workers(16, two), 2);
  const Allowance one = allowance_of({{"proc/self/cgroup", "4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n"},
                                      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n"},
                                      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                                      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"}});
  EXPECT_EQ(one.cpus, 3);
  EXPECT_EQ(one.bytes, 1000);
}

}  // namespace
}  // namespace limn
