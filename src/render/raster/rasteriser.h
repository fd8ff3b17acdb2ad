#pragma once

#include "render/raster/draw_list.h"

namespace limn {

enum class RasterOutput {
  Depth,
  Ids,
  Layers,  // appended to the bound storage buffers, without writing depth
};

struct RasterPass {
  RasterOutput output = RasterOutput::Depth;
  int layer_capacity = 0;
};

/// Whether the colour picture shows the batch as a layer in front of the opaque surfaces.
bool is_layered(const Batch& batch);

/// Draws those of the list that belong in the pass, into the bound target and viewport. For the colour picture, ids are
/// of what is opaque or solid, and layers of the rest.
void rasterise(Gpu& gpu, const DrawList& list, const Frustum& frustum, const RasterPass& pass);

}  // namespace limn
