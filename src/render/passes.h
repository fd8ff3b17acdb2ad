#pragma once

#include "render/deferred.h"
#include "render/film/data_pass.h"
#include "render/renderer.h"
#include "render/shade/ground.h"
#include "render/trace/path_tracer.h"

namespace limn {

/// The passes that make a picture, with all that they keep on the device from one picture to the next.
class Passes {
 public:
  Passes(Textures& textures, const DeviceProfile& profile) : gpu_(textures, profile), tracer_(gpu_) {}

  void run(const ShotSource& shots, const PictureRequest& request, const RenderOptions& options, Picture& picture);

  /// Call before a shot's textures are decoded.
  void make_room_for(const Shot& shot) { staging_.make_room_for(*shot.world); }

 private:
  void rasterise_color(const Frame& frame, const PictureRequest& request, Picture& picture);

  Gpu gpu_;
  Staging staging_;
  ShadowMaps shadow_maps_;
  ContactShadow contact_shadow_;
  DeferredRenderer deferred_;
  PathTracer tracer_;
  Effects effects_;
  DataPass data_;
};

}  // namespace limn
