#include "load/camera_file.h"

#include "base/caps.h"
#include "base/text.h"
#include "load/json.h"

namespace limn {
namespace {

constexpr const char* distortion_message = "limn renders pinhole cameras; undistort the data set first";

dmat4 read_pose(Field rows) {
  if (rows.size() != 3 && rows.size() != 4) rows.expected("3 or 4 rows of 4 numbers");
  dmat4 pose(1);
  for (int row = 0; row < 3; ++row) {
    const std::vector<double> numbers = rows.item(row).numbers(4);
    for (int column = 0; column < 4; ++column) pose[column][row] = numbers[column];
  }
  return pose;
}

CameraFile read_nerfstudio(Field root) {
  CameraFile file;
  if (root["camera_angle_x"] && !root["fl_x"]) file.horizontal_fov = root["camera_angle_x"].number();
  for (const Field frame : root.required("frames").items()) {
    const auto value = [&](const char* key) { return frame[key] ? frame[key] : root[key]; };
    const auto optional = [&](const char* key) {
      return value(key) ? std::optional(value(key).number()) : std::nullopt;
    };
    for (const char* key : {"k1", "k2", "k3", "k4", "p1", "p2"}) {
      if (value(key).number_or(0) != 0) value(key).fail("{}", distortion_message);
    }
    const std::string model = value("camera_model").text_or("OPENCV");
    if (model != "OPENCV" && !model.ends_with("PINHOLE") && model != "ORTHOPHOTO")
      value("camera_model").fail("{}", distortion_message);
    CameraFile::Entry& entry = file.entries.emplace_back();
    if (model == "ORTHOPHOTO") entry.camera.projection = Projection::Orthographic;
    entry.camera.pose = read_pose(frame.required("transform_matrix"));
    if (!(value("fl_x").number_or(file.horizontal_fov.value_or(0)) > 0 && value("fl_y").number_or(1) > 0))
      frame.fail("it needs a focal length, \"fl_x\", above 0");
    entry.camera.intrinsics = {optional("fl_x"), optional("fl_y"), optional("cx"), optional("cy")};
    if (value("w") && value("h"))
      entry.size = ivec2(value("w").integer(1, limits::image_side), value("h").integer(1, limits::image_side));
  }
  return file;
}

/// Calls `visit` with the words of every line but the comments.
template <class Visit>
void each_colmap_line(const Path& path, Assets& assets, const Visit& visit) {
  size_t number = 0;
  for (const std::string_view line : split(as_text(assets.bytes(path)), "\n")) {
    ++number;
    if (line.starts_with('#')) continue;
    std::vector<std::string_view> words = split(line, " \t");
    std::erase(words, "");
    within(fmt::format("{}: line {}", path.string(), number), [&] { visit(words); });
  }
}

double number_at(const std::vector<std::string_view>& words, size_t index) {
  const double value = index < words.size() ? parse_number<double>(words[index]).value_or(infinity) : infinity;
  if (!(std::abs(value) < limits::magnitude)) bad_input("word {} should be a number", index + 1);
  return value;
}

CameraFile::Entry read_colmap_camera(const std::vector<std::string_view>& words) {
  const dvec2 size(number_at(words, 2), number_at(words, 3));
  const bool one_focal = words[1].starts_with("SIMPLE_") || words[1] == "RADIAL";
  const size_t centre = one_focal ? 5 : 6;
  bool distorts = words[1].find("FISHEYE") != std::string_view::npos;
  for (size_t i = centre + 2; i < words.size(); ++i) distorts |= number_at(words, i) != 0;
  if (distorts) bad_input("{}", distortion_message);
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > limits::image_side || number_at(words, 4) <= 0 ||
      number_at(words, centre - 1) <= 0) {
    bad_input("the size or the focal length is out of range");
  }
  CameraFile::Entry entry{{}, ivec2(size)};
  entry.camera.intrinsics = {number_at(words, 4), number_at(words, centre - 1), number_at(words, centre),
                             number_at(words, centre + 1)};
  return entry;
}

CameraFile read_colmap(const Path& folder, Assets& assets) {
  std::map<std::string_view, CameraFile::Entry> cameras;
  each_colmap_line(folder / "cameras.txt", assets, [&](const auto& words) {
    if (!words.empty()) cameras[words[0]] = read_colmap_camera(words);
  });
  std::map<double, CameraFile::Entry> images;
  bool points_follow = false;
  each_colmap_line(folder / "images.txt", assets, [&](const auto& words) {
    if (std::exchange(points_follow, false) || words.empty()) return;
    points_follow = true;
    const auto at = [&](size_t index) { return number_at(words, index); };
    if (words.size() < 10 || !cameras.contains(words[8])) bad_input("expected an image with a camera from cameras.txt");
    // COLMAP goes from world to camera, with y down and z forwards.
    const dmat3 to_world = glm::transpose(rotation_from_quaternion({at(2), at(3), at(4), at(1)}));
    CameraFile::Entry& entry = images[at(0)] = cameras[words[8]];
    entry.camera.pose = Transform{-(to_world * dvec3(at(5), at(6), at(7))), to_world, {1, -1, -1}}.matrix();
  });
  CameraFile file;
  for (const auto& [id, entry] : images) file.entries.push_back(entry);
  return file;
}

}  // namespace

std::vector<Camera> CameraFile::cameras_at(ivec2 image_size) const {
  std::vector<Camera> cameras;
  for (const Entry& entry : entries) {
    Intrinsics intrinsics = entry.camera.intrinsics.value_or(Intrinsics());
    const dvec2 scale = dvec2(image_size) / dvec2(entry.size.value_or(image_size));
    const auto scaled = [](std::optional<double> value, double by) {
      return value ? std::optional(*value * by) : value;
    };
    intrinsics = {scaled(intrinsics.fx, scale.x), scaled(intrinsics.fy ? intrinsics.fy : intrinsics.fx, scale.y),
                  scaled(intrinsics.cx, scale.x), scaled(intrinsics.cy, scale.y)};
    if (!intrinsics.fx && horizontal_fov) intrinsics.fx = image_size.x / 2.0 / std::tan(*horizontal_fov / 2);
    cameras.emplace_back(entry.camera).intrinsics = intrinsics;
  }
  return cameras;
}

CameraFile read_camera_file(const Path& path, Assets& assets) {
  std::error_code ignored;
  CameraFile file = std::filesystem::is_directory(path, ignored)
                        ? read_colmap(path, assets)
                        : read_nerfstudio(Document(std::string(as_text(assets.bytes(path))), path).root());
  if (file.entries.empty()) bad_input("{}: it holds no views", path.string());
  file.size = file.entries[0].size;
  return file;
}

}  // namespace limn
