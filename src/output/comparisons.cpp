#include "output/comparisons.h"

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

/// For both HTML and XML.
std::string escaped(const std::string& text) {
  std::string result = OrderedJson::parse(json_text(printable(text)));  // valid UTF-8 from here on
  for (const auto& [letter, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}}) {
    result = replace_all(result, letter, entity);
  }
  return result;
}

std::string base64(ByteView bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    uint32_t group = 0;
    for (size_t i = at; i < at + 3; ++i) group = group << 8 | (i < bytes.size() ? bytes[i] : 0);
    for (size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string figure(const char* caption, const ByteImage& image) {
  if (image.pixels.empty()) return "";
  return fmt::format(
      "<figure><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"><figcaption>{0}</figcaption></figure>\n", caption,
      base64(encode_png(image)));
}

size_t count_failures(const std::vector<Comparison>& comparisons) {
  return std::ranges::count_if(comparisons, [](const Comparison& each) { return !each.problem.empty(); });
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

std::string comparisons_json(const std::vector<Comparison>& comparisons) {
  OrderedJson images = OrderedJson::array();
  for (const Comparison& each : comparisons) {
    images.push_back({{"name", each.name},
                      {"expected", each.expected},
                      {"actual", each.actual},
                      {"passed", each.problem.empty()},
                      {"problem", each.problem},
                      {"pixels", each.pixels},
                      {"mean", each.mean},
                      {"worst", each.worst}});
  }
  const size_t failures = count_failures(comparisons);
  return json_text({{"passed", comparisons.size() - failures}, {"failed", failures}, {"images", images}}, 1) + "\n";
}

std::string comparisons_junit(const std::vector<Comparison>& comparisons) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"limn compare\" tests=\"{}\" "
      "failures=\"{}\">\n",
      comparisons.size(), count_failures(comparisons));
  for (const Comparison& each : comparisons) {
    const std::string failure =
        each.problem.empty() ? "" : fmt::format("<failure message=\"{}\"/>", escaped(each.problem));
    xml += fmt::format("<testcase classname=\"limn\" name=\"{}\">{}</testcase>\n", escaped(each.name), failure);
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

std::string comparisons_html(const std::vector<Comparison>& comparisons, const CompareOptions& options) {
  constexpr size_t most_shown = 100;
  std::string page = R"(<!doctype html>
<meta charset="utf-8">
<title>limn compare</title>
<style>
body { font-family: sans-serif; margin: 2em; }
section { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1em; }
figure { margin: 0; }
img { width: 100%; image-rendering: pixelated; background: repeating-conic-gradient(#ccc 0 25%, #fff 0 50%) 0 0 / 16px 16px; }
</style>
)";
  page += fmt::format("<h1>{} of {} images differ</h1>\n", count_failures(comparisons), comparisons.size());
  size_t shown = 0;
  for (const Comparison& each : comparisons) {
    if (each.problem.empty()) continue;
    page += fmt::format("<h2>{}</h2>\n<p>{}</p>\n", escaped(each.name), escaped(each.problem));
    if (++shown > most_shown) continue;
    const Pair pair(each.expected, each.actual, options);
    page += "<section>\n" + figure("expected", viewable(pair.expected)) + figure("actual", viewable(pair.actual));
    page += (pair.difference ? figure("changes in red, forgiven ones in yellow",
                                      difference_picture(pair.expected, *pair.difference))
                             : "") +
            "</section>\n";
  }
  return page;
}

}  // namespace limn
