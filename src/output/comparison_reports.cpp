#include "output/comparison_reports.h"

#include "base/error.h"
#include "base/text.h"
#include "image/png_writer.h"
#include "output/json_text.h"

namespace limn {
namespace {

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>limn compare</title>
<style>
body { font-family: sans-serif; margin: 2em auto; padding: 0 1em; max-width: 70em; overflow-wrap: anywhere; }
li { margin: 0.3em 0; }
.figures { display: grid; grid-template-columns: 1fr 1fr; gap: 1em; }
figure { margin: 0; }
img { display: block; width: 100%; image-rendering: pixelated;
      background: repeating-conic-gradient(#ccc 0 25%, #fff 0 50%) 0 0 / 16px 16px; }
.wipe { position: relative; }
.wipe img + img { position: absolute; top: 0; clip-path: inset(0 0 0 var(--cut, 50%)); }
.wipe::after { content: ""; position: absolute; inset: 0 auto 0 var(--cut, 50%); border-left: 1px solid #06c; }
input { width: 100%; margin: 0.5em 0; }
</style>
<script>
addEventListener("input", ({target}) => target.parentNode.style.setProperty("--cut", target.value + "%"));
</script>
)";

/// For both HTML and XML.
std::string escaped(const std::string& text) {
  std::string result = OrderedJson::parse(json_text(printable(text)));  // valid UTF-8 from here on
  for (const auto& [letter, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}}) {
    result = replace_all(result, letter, entity);
  }
  // XML forbids these two, even as entities.
  return replace_all(replace_all(result, "\xef\xbf\xbe", "\\ufffe"), "\xef\xbf\xbf", "\\uffff");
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

std::string image_tag(const char* name, const ByteImage& image) {
  return fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", name, base64(encode_png(image)));
}

std::string figure(const char* caption, const ByteImage& image) {
  if (image.pixels.empty()) return "";
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", image_tag(caption, image), caption);
}

std::string figures(const ComparedPictures& pictures) {
  if (pictures.changes.pixels.empty()) return figure("Expected", pictures.expected) + figure("Actual", pictures.actual);
  return fmt::format(
      "<figure><div class=\"wipe\">{}{}</div><input type=\"range\" aria-label=\"Where the two pictures meet\">"
      "<figcaption>Expected on the left of the line, and actual on its right</figcaption></figure>\n{}",
      image_tag("Expected", pictures.expected), image_tag("Actual", pictures.actual),
      figure("Changes in red, and forgiven ones in yellow", pictures.changes));
}

/// What could not be compared at all is the worst.
std::pair<double, size_t> badness(const Comparison* comparison) {
  return {comparison->worst == 0 ? infinity : comparison->mean, comparison->pixels};
}

size_t count_failures(const std::vector<Comparison>& comparisons) {
  return std::ranges::count_if(comparisons, [](const Comparison& each) { return !each.problem.empty(); });
}

}  // namespace

std::string comparisons_json(const std::vector<Comparison>& comparisons) {
  OrderedJson images = OrderedJson::array();
  for (const Comparison& each : comparisons) {
    images.push_back({{"name", each.name},
                      {"expected", json_path(each.expected)},
                      {"actual", json_path(each.actual)},
                      {"passed", each.problem.empty()},
                      {"problem", each.problem},
                      {"pixels", each.pixels},
                      {"mean", each.mean},
                      {"worst", each.worst}});
  }
  const size_t failures = count_failures(comparisons);
  return with_exact_paths(
             json_text({{"passed", comparisons.size() - failures}, {"failed", failures}, {"images", images}}, 1)) +
         "\n";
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
  std::vector<const Comparison*> failures;
  for (const Comparison& each : comparisons) {
    if (!each.problem.empty()) failures.push_back(&each);
  }
  std::ranges::stable_sort(failures, std::greater<>(), badness);
  std::string index;
  std::string sections;
  size_t shown = 0;
  for (const Comparison* each : failures) {
    const std::string name = escaped(each->name);
    const std::string problem = escaped(each->problem);
    const std::string pictures = shown < most_shown ? figures(pictures_of(*each, options)) : "";
    if (pictures.empty()) {
      index += fmt::format("<li>{}: {}</li>\n", name, problem);
      continue;
    }
    ++shown;
    index += fmt::format("<li><a href=\"#n{}\">{}</a>: {}</li>\n", shown, name, problem);
    sections += fmt::format("<section id=\"n{}\"><h2>{}</h2>\n<p>{}</p>\n<div class=\"figures\">{}</div></section>\n",
                            shown, name, problem, pictures);
  }
  return fmt::format("{}<h1>{} of {} failed</h1>\n<ol>\n{}</ol>\n{}", page_head, failures.size(), comparisons.size(),
                     index, sections);
}

}  // namespace limn
