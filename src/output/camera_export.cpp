#include "output/camera_export.h"

#include <glm/gtc/quaternion.hpp>

#include "base/error.h"
#include "base/files.h"
#include "output/json_text.h"
#include "scene/transform.h"

namespace limn {
namespace {

constexpr std::array intrinsic_keys = {"camera_model", "fl_x", "fl_y", "cx", "cy", "w", "h"};

}  // namespace

std::string camera_entry(const View& view, const std::string& color_path, const std::string& depth_path) {
  OrderedJson entry = {{"camera_model", view.orthographic ? "ORTHOPHOTO" : "OPENCV"},
                       {"fl_x", view.focal.x},
                       {"fl_y", view.focal.y},
                       {"cx", view.centre.x},
                       {"cy", view.centre.y},
                       {"w", view.size.x},
                       {"h", view.size.y}};
  if (!color_path.empty()) entry["file_path"] = json_path(color_path);
  // nerfstudio takes any depth file to be in millimetres, which only a PNG is.
  const char* depth_key = extension_of(depth_path) == ".png" ? "depth_file_path" : "float_depth_file_path";
  if (!depth_path.empty()) entry[depth_key] = json_path(depth_path);
  entry["transform_matrix"] = json_rows(Transform{view.eye, view.axes}.matrix());  // nerfstudio's axes are ours
  return json_text(entry);
}

std::string nerfstudio_json(const std::vector<std::string>& entries) {
  std::vector<OrderedJson> frames;
  frames.reserve(entries.size());
  for (const std::string& entry : entries) frames.push_back(OrderedJson::parse(entry));
  // nerfstudio takes each value either from the top or from every frame.
  OrderedJson root;
  for (const char* key : intrinsic_keys) {
    if (!std::ranges::all_of(frames, [&](const OrderedJson& frame) { return frame[key] == frames[0][key]; })) continue;
    root[key] = frames[0][key];
    for (OrderedJson& frame : frames) frame.erase(key);
  }
  if (root.contains("fl_x") && root.contains("w") && root["camera_model"] == "OPENCV") {
    root["camera_angle_x"] =
        2 * std::atan(root["w"].get<double>() / 2 / root["fl_x"].get<double>());  // for the original NeRF's readers
  }
  root["frames"] = frames;
  return with_exact_paths(json_text(root, 1)) + "\n";
}

const std::map<std::string, std::string>& colmap_headings() {
  static const std::map<std::string, std::string> headings = {
      {"cameras.txt", "# CAMERA_ID MODEL WIDTH HEIGHT fx fy cx cy\n"},
      {"images.txt", "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, then a line of 2D points\n"},
      {"points3D.txt", "# No points: the poses are exact.\n"}};
  return headings;
}

std::map<std::string, std::string> colmap_files(const std::vector<std::string>& entries) {
  std::string cameras = colmap_headings().at("cameras.txt");
  std::string images = colmap_headings().at("images.txt");
  std::map<std::string, size_t> camera_ids;
  for (size_t index = 0; index < entries.size(); ++index) {
    const OrderedJson entry = OrderedJson::parse(entries[index]);
    if (entry["camera_model"] != "OPENCV")
      bad_input("COLMAP has no orthographic camera; write cameras=transforms.json");
    const auto number = [&](const char* key) { return entry[key].get<double>(); };
    const std::string camera = fmt::format("PINHOLE {} {} {} {} {} {}", number("w"), number("h"), number("fl_x"),
                                           number("fl_y"), number("cx"), number("cy"));
    const auto [known, is_new] = camera_ids.try_emplace(camera, camera_ids.size() + 1);
    if (is_new) cameras += fmt::format("{} {}\n", known->second, camera);

    // COLMAP goes from world to camera, with y down and z forwards.
    dmat4 pose;
    for (int i = 0; i < 16; ++i) pose[i / 4][i % 4] = entry["transform_matrix"][i % 4][i / 4];
    const dmat3 to_camera = glm::transpose(dmat3(pose[0], -pose[1], -pose[2]));
    const glm::dquat q = glm::quat_cast(to_camera);
    const dvec3 t = -(to_camera * dvec3(pose[3]));
    const std::string name = entry.value("file_path", fmt::format("{:04}.png", index));
    if (name.find_first_of(" \t\r\n") != std::string::npos)
      bad_input("COLMAP cannot read the image name \"{}\", which has a space", name);
    images += fmt::format("{} {} {} {} {} {} {} {} {} {}\n\n", index + 1, q.w, q.x, q.y, q.z, t.x, t.y, t.z,
                          known->second, name);
  }
  return {{"cameras.txt", cameras},
          {"images.txt", raw_path(images)},
          {"points3D.txt", colmap_headings().at("points3D.txt")}};
}

}  // namespace limn
