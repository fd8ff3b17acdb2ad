#pragma once

#include <map>
#include <vector>

#include "scene/camera.h"

namespace limn {

/// One frame of a nerfstudio transforms.json, with its own intrinsics. Paths that are empty are left out.
std::string camera_entry(const View& view, const std::string& color_path, const std::string& depth_path);

std::string nerfstudio_json(const std::vector<std::string>& entries);

/// The first line of each of the files below, which differs from the one that COLMAP itself writes.
const std::map<std::string, std::string>& colmap_headings();

/// COLMAP's three text files, by name.
std::map<std::string, std::string> colmap_files(const std::vector<std::string>& entries);

}  // namespace limn
