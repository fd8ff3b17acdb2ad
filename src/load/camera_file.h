#pragma once

#include "load/assets.h"

namespace limn {

/// The views of a nerfstudio transforms.json, or of a folder with COLMAP's cameras.txt and images.txt.
struct CameraFile {
  struct Entry {
    Camera camera;
    std::optional<ivec2> size;  // that its intrinsics are for
  };

  std::vector<Entry> entries;
  std::optional<ivec2> size;

  /// With their intrinsics scaled to an image of `image_size`.
  [[nodiscard]] std::vector<Camera> cameras_at(ivec2 image_size) const;

  std::optional<double> horizontal_fov;  // radians, for the original NeRF files, which give nothing else
};

CameraFile read_camera_file(const Path& path, Assets& assets);

}  // namespace limn
