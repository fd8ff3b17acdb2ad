#include "output/comparisons.h"

#include <fmt/format.h>

#include "base/caps.h"
#include "base/error.h"
#include "base/text.h"
#include "image/decode.h"
#include "image/png_writer.h"
#include "output/json_text.h"

namespace limn {
namespace {

/// Both files, as far as they exist, and their difference if they have one size.
struct Pair {
  Pair(const Path& expected_path, const Path& actual_path, const CompareOptions& options) {
    std::error_code ignored;
    if (std::filesystem::exists(expected_path, ignored)) expected = read_comparable(expected_path);
    if (std::filesystem::exists(actual_path, ignored)) actual = read_comparable(actual_path);
    if (expected.image.pixels.empty() || expected.image.size != actual.image.size) return;
    ByteImage mask;
    if (!options.ignore.empty()) {
      const Bytes file = read_file(options.ignore);
      const ivec2 size = within(options.ignore, [&] { return image_size(file, limits::texture_side); });
      if (size != expected.image.size) {
        bad_input("{}: the mask is {}x{}, and {} is {}x{}", options.ignore, size.x, size.y, expected_path.string(),
                  expected.image.size.x, expected.image.size.y);
      }
      mask = within(options.ignore, [&] { return decode_image(file); });
    }
    difference = compare(expected, actual, options.tolerance, mask);
  }

  [[nodiscard]] std::string problem() const {
    const ivec2 a = expected.image.size;
    const ivec2 b = actual.image.size;
    if (a.x == 0 || b.x == 0) return a.x == 0 ? "there is no expected image" : "the actual image is missing";
    if (!difference) return fmt::format("expected {}x{}, found {}x{}", a.x, a.y, b.x, b.y);
    if (difference->passes) return "";
    return fmt::format("{} pixels changed; the mean difference is {:.2f} and the worst {:.1f}", difference->pixels,
                       difference->mean, difference->worst);
  }

  Comparable expected;
  Comparable actual;
  std::optional<Difference> difference;
};

std::string as_words(const OrderedJson& box) {
  const auto corner = [&](const char* key) { return box.at(key).get<std::array<double, 3>>(); };
  return fmt::format("({:.6g}) to ({:.6g})", fmt::join(corner("min"), ", "), fmt::join(corner("max"), ", "));
}

bool is_same_box(const OrderedJson& a, const OrderedJson& b) {
  const double slack = 1e-3 * std::ranges::max(a.at("size").get<std::array<double, 3>>());
  for (const char* key : {"min", "max"}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(a.at(key).at(axis).get<double>() - b.at(key).at(axis).get<double>()) > slack) return false;
    }
  }
  return true;
}

}  // namespace

Comparison compare_files(const std::string& name, const Path& expected, const Path& actual,
                         const CompareOptions& options, const Path& diff) {
  const Pair pair(expected, actual, options);
  Comparison result{name, expected, actual, pair.problem()};
  if (!pair.difference) return result;
  result.pixels = pair.difference->pixels;
  result.mean = pair.difference->mean;
  result.worst = pair.difference->worst;
  if (!diff.empty()) write_file(diff, encode_png(difference_picture(pair.expected, *pair.difference)));
  return result;
}

Comparison compare_labels(const std::string& name, const Path& expected, const Path& actual) try {
  Comparison result{name, expected, actual, ""};
  const OrderedJson before = OrderedJson::parse(read_file(expected)).at("objects");
  const OrderedJson now = OrderedJson::parse(read_file(actual)).at("objects");
  if (before.size() != now.size())
    result.problem = fmt::format("expected {} objects, found {}", before.size(), now.size());
  for (size_t i = 0; i < now.size() && result.problem.empty(); ++i) {
    if (is_same_box(before[i].at("box3d"), now[i].at("box3d"))) continue;
    result.problem = fmt::format("the box of {} was {}, and is {}", json_text(now[i]["name"]),
                                 as_words(before[i]["box3d"]), as_words(now[i]["box3d"]));
  }
  return result;
} catch (const OrderedJson::exception&) {
  bad_input("{}: not a labels file", expected.string());
}

ComparedPictures pictures_of(const Comparison& comparison, const CompareOptions& options) try {
  const Pair pair(comparison.expected, comparison.actual, options);
  return {.expected = viewable(pair.expected),
          .actual = viewable(pair.actual),
          .changes = pair.difference ? difference_picture(pair.expected, *pair.difference) : ByteImage()};
} catch (const Error&) {
  return {};  // the comparison has said what is wrong with them
}

}  // namespace limn
