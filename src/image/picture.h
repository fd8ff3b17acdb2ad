#pragma once

#include "image/image.h"

namespace limn {

/// The images that a render can give. Each is empty unless it was asked for.
struct Picture {
  ByteImage bytes;     // sRGB with straight alpha
  FloatImage display;  // the same before rounding: linear and premultiplied
  FloatImage linear;   // premultiplied, and not tone mapped
  Image<float> depth;
  Image<uint32_t> id;
  Image<vec3> normal;  // in world space
  Image<vec3> position;
  Image<vec3> albedo;
  Image<vec2> uv;
  Image<vec2> flow;
  bool shows_nothing = false;
};

struct PictureRequest {
  bool bytes = false;
  bool display = false;
  bool linear = false;
  bool depth = false;
  bool id = false;
  bool normal = false;
  bool position = false;
  bool albedo = false;
  bool uv = false;
  bool flow = false;

  [[nodiscard]] bool wants_color() const { return bytes || display || linear; }
  [[nodiscard]] bool wants_data() const { return depth || id || normal || position || albedo || uv || flow; }
};

}  // namespace limn
