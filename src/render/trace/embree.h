#pragma once

#include <embree3/rtcore.h>

#include <memory>

namespace limn {

/// The functions of Embree that limn calls. The library is loaded at first use, since only high quality needs it.
struct Embree {
// clang-format off
#define LIMN_EMBREE_FUNCTIONS(EACH)                                                                           \
  EACH(rtcNewDevice) EACH(rtcGetDeviceError)                                                                  \
  EACH(rtcNewScene) EACH(rtcSetSceneFlags) EACH(rtcCommitScene) EACH(rtcReleaseScene)                         \
  EACH(rtcNewGeometry) EACH(rtcSetNewGeometryBuffer) EACH(rtcSetGeometryInstancedScene)                       \
  EACH(rtcSetGeometryTransform) EACH(rtcCommitGeometry) EACH(rtcAttachGeometryByID) EACH(rtcReleaseGeometry)  \
  EACH(rtcIntersect1) EACH(rtcOccluded1)
// clang-format on
#define LIMN_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  LIMN_EMBREE_FUNCTIONS(LIMN_DECLARE)
#undef LIMN_DECLARE
  RTCDevice device = nullptr;

  /// Fails if a call since the last check did.
  void check() const;
};

/// Fails if the library is not installed. Call it only after the last fork.
const Embree& embree();

struct ReleaseScene {
  void operator()(RTCScene scene) const { embree().rtcReleaseScene(scene); }
};
using EmbreeScene = std::unique_ptr<RTCSceneTy, ReleaseScene>;

}  // namespace limn
