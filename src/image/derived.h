#pragma once

#include "image/image.h"

// Makes glTF's kinds of texture from those of older formats. Of two images, either may be empty.
namespace limn {

/// Folds a separate image of opacities into the colour's alpha.
ByteImage with_opacity(ByteImage color, const ByteImage& opacity);

/// Packs two grey images into green and blue.
ByteImage metallic_roughness_image(const ByteImage& roughness, bool is_glossiness, const ByteImage& metallic);

/// A map of tangent-space normals stays as it is. Any other image is taken for heights, with white a hundredth of its
/// width above black.
ByteImage as_normal_map(ByteImage image);

}  // namespace limn
