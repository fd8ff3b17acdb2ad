#pragma once

#include "scene/sequence.h"

namespace limn {

/// Each id's name, class, pixel count, 2D box, 3D box and pose, with the camera.
std::string labels_json(const Image<uint32_t>& ids, const Shot& shot);

/// One picture's part of a COCO file.
std::string coco_entry(const Image<uint32_t>& ids, const Shot& shot, const std::string& file_name);

/// Joins such parts, numbering images, annotations and categories from 1.
std::string coco_json(const std::vector<std::string>& entries);

}  // namespace limn
