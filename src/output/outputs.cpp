#include "output/outputs.h"

#include "base/caps.h"
#include "base/error.h"
#include "base/text.h"

namespace limn {
namespace {

/// In the order of Pass, each with the extensions that can hold it.
const std::vector<std::pair<std::string, std::string_view>> passes = {
    {"color", "png jpg webp exr npy tga bmp hdr mp4 webm gif"},
    {"depth", "exr npy png"},
    {"id", "npy png"},
    {"normal", "exr npy png"},
    {"camera-normal", "exr npy png"},
    {"position", "exr npy"},
    {"albedo", "exr npy png"},
    {"uv", "exr npy png"},
    {"flow", "exr npy flo"},
    {"labels", "json"},
    {"cameras", "json"},
    {"coco", "json"},
    {"sheet", "png jpg webp tga bmp"}};

constexpr std::string_view preview_extensions = "png jpg webp tga bmp mp4 webm gif";
constexpr std::string_view preview_suffix = "-preview";

/// In the order of Format.
constexpr std::array<std::string_view, 14> extensions = {"png", "jpg", "webp", "exr", "npy", "tga",  "bmp",
                                                         "hdr", "flo", "json", "",    "mp4", "webm", "gif"};

/// Whether the text before the equals sign is meant as a pass, and not as part of a file's name.
bool names_a_pass(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter == '-' || letter == '_';
  });
}

}  // namespace

void check_size(Format format, glm::i64vec2 size) {
  const bool is_video = format == Format::Mp4 || format == Format::Webm || format == Format::Gif;
  const bool is_simple = format == Format::Tga || format == Format::Bmp || format == Format::Hdr;
  const int longest = format == Format::Webp ? 16383 : (format == Format::Mp4 ? 16384 : limits::image_side);
  // ffmpeg and stb_image_write count a picture's bytes in an int.
  const int64_t most_pixels = is_video ? 256'000'000 : (is_simple ? INT32_MAX / 4 : INT64_MAX);
  if (std::max(size.x, size.y) <= longest && size.x * size.y <= most_pixels) return;
  const std::string limit =
      std::max(size.x, size.y) > longest ? fmt::format("{} a side", longest) : fmt::format("{} pixels", most_pixels);
  bad_input("it would be {}x{}, and the limit for .{} is {}; use a smaller --size{}", size.x, size.y,
            extensions[size_t(format)], limit, std::max(size.x, size.y) <= limits::image_side ? ", or PNG" : "");
}

Output::Output(const std::string& argument) {
  std::string path = argument;
  if (const size_t equals = argument.find('=');
      equals != std::string::npos && names_a_pass(argument.substr(0, equals))) {
    std::string word = replace_all(replace_all(lower_case(argument.substr(0, equals)), "_", "-"), "colour", "color");
    is_preview = word.ends_with(preview_suffix);
    if (is_preview) word.resize(word.size() - preview_suffix.size());
    std::vector<std::string> names;
    names.reserve(passes.size());
    for (const auto& [name, formats] : passes) names.push_back(name);
    pass = Pass(std::ranges::find(names, word) - names.begin());
    if (size_t(pass) == names.size())
      bad_input("-o {}: unknown pass \"{}\"; {}", argument, word, suggestion(word, names));
    if (is_preview && (pass == Pass::Color || pass > Pass::Flow))
      bad_input("-o {}: only a data pass has a preview", argument);
    path.erase(0, equals + 1);
  }
  const std::vector<std::string_view> allowed =
      split(is_preview ? preview_extensions : passes[size_t(pass)].second, " ");
  to_stdout = path == "-" || (path.starts_with("-.") && Path(path).stem() == "-");
  std::string extension = replace_all(replace_all(extension_of(path), ".", ""), "jpeg", "jpg");
  if (path == "-") extension = allowed[0];
  pattern = Pattern(path);
  format = Format(std::ranges::find(extensions, extension) - extensions.begin());
  is_video = format == Format::Mp4 || format == Format::Webm || format == Format::Gif;

  if (pass == Pass::Cameras && !path.empty() && extension != "json") {
    format = Format::Folder;
  } else if (std::ranges::count(allowed, extension) == 0) {
    const bool could_preview = pass != Pass::Color && pass <= Pass::Flow && !is_preview;
    bad_input("-o {}: {}; the extension picks the format, and {} takes {}{}", argument,
              extension.empty() ? "the name has no extension" : fmt::format(".{} cannot hold this", extension),
              passes[size_t(pass)].first, join({allowed.begin(), allowed.end()}),
              could_preview ? fmt::format("; {}-preview= is a picture of it", passes[size_t(pass)].first) : "");
  }
  if (to_stdout && (is_video || pass >= Pass::Cameras))
    bad_input("-o {}: this cannot go to standard output; name a file", argument);
  if (gathers() && pattern.has(Pattern::Slot::Frame))
    bad_input("-o {}: this file holds all frames, so its name takes no frame number", argument);
}

void Output::add_to(PictureRequest& request, const OutputSettings& settings) const {
  request.id |=
      is_preview || (format == Format::Png && pass >= Pass::Normal && pass <= Pass::Uv);  // tells what is empty
  switch (pass) {
    case Pass::Color:
      if (format == Format::Exr || format == Format::Hdr) {
        request.linear = true;
      } else {
        (format == Format::Png && settings.bits == 16 ? request.display : request.bytes) = true;
      }
      break;
    case Pass::Sheet: request.bytes = true; break;
    case Pass::Depth: request.depth = true; break;
    case Pass::Id:
    case Pass::Labels:
    case Pass::Coco: request.id = true; break;
    case Pass::Normal:
    case Pass::CameraNormal: request.normal = true; break;
    case Pass::Position: request.position = true; break;
    case Pass::Albedo: request.albedo = true; break;
    case Pass::Uv: request.uv = true; break;
    case Pass::Flow: request.flow = true; break;
    case Pass::Cameras: break;
  }
}

}  // namespace limn
