#include "scene/sequence.h"

#include "base/caps.h"
#include "base/error.h"
#include "scene/framing.h"

namespace limn {
namespace {

int count_frames(const Scene& scene) {
  if (scene.turntable.frames > 0) return scene.turntable.frames;
  if (!scene.frame_cameras.empty()) return int(scene.frame_cameras.size());
  if (scene.timing.frames) return *scene.timing.frames;
  // The end is left out, so that a loop repeats no frame. Durations come from floats, and may be a hair too long.
  const double frames = std::ceil(scene.timing.duration.value_or(0) * scene.timing.fps - 1e-3);
  if (frames > limits::frames)
    bad_input("the animation has {:.0f} frames, and the limit is {}", frames, limits::frames);
  return std::max(1, int(frames));
}

/// Points around the part of the shadow that is dark enough to notice if the frame cut it.
std::vector<dvec3> outline(const GroundPatch& patch) {
  std::vector<dvec3> points;
  const dvec2 half = (patch.high - patch.low) / 2.0 - patch.reach * 0.4;
  for (int degrees = 0; degrees < 360; degrees += 10) {
    const double angle = glm::radians(double(degrees));
    const dvec2 point = (patch.low + patch.high) / 2.0 + half * dvec2(std::cos(angle), std::sin(angle));
    points.emplace_back(point.x, patch.height, point.y);
  }
  return points;
}

}  // namespace

Sequence::Sequence(SceneSource source)
    : source_(std::move(source)), first_(source_({})), frames_(count_frames(*first_)) {
  if (!spins()) return;
  const World still = pose(*first_);
  const std::string& subject = first_->turntable.subject;
  pivot_ = subject.empty() ? tight_bounds(still.instances).centre() : locate(still, subject);
}

bool Sequence::spins() const { return first_->turntable.frames > 0 && first_->turntable.mode == TurntableMode::Spin; }

double Sequence::turn(Moment moment) const {
  return first_->turntable.frames > 0 ? 360 * (moment.frame + moment.offset) / frames_ : 0;
}

Sequence::Posed Sequence::posed(Moment moment) {
  if (!first_->varies && !spins()) moment = {};
  if (!last_.world || moment.frame != last_moment_.frame || moment.offset != last_moment_.offset) {
    last_ = {};
    auto scene = first_->varies ? source_(moment) : first_;
    auto world = std::make_shared<const World>(pose(*scene, {pivot_, spins() ? -turn(moment) : 0}));
    last_ = {std::move(scene), std::move(world)};
    last_moment_ = moment;
  }
  return last_;
}

Camera Sequence::camera(const Posed& posed, size_t viewpoint, Moment moment) const {
  const std::vector<Camera>& listed = first_->frame_cameras;
  if (listed.empty()) return choose_camera(*posed.scene, *posed.world, first_->viewpoints[viewpoint]);
  return listed[std::clamp<int>(moment.frame + int(moment.offset), 0, int(listed.size()) - 1)];
}

const Box& Sequence::bounds() {
  if (!bounds_) {
    Box box;
    for (int frame = 0; frame < (first_->varies || spins() ? frames_ : 1); ++frame) {
      box.add(tight_bounds(posed({frame}).world->instances));
    }
    bounds_ = box;
  }
  return *bounds_;
}

std::optional<GroundPatch> Sequence::ground(const Scene& scene) {
  if (!scene.ground || bounds().radius() == 0) return std::nullopt;
  const Box& box = bounds();
  const dvec3 size = box.size();
  const double height = scene.ground->height.value_or(box.low.y);
  const double footprint = (size.x + size.z) / 2;
  const double reach = std::max(std::min(box.high.y - height, footprint) * 0.5, box.radius() / 20);
  return GroundPatch{height, dvec2(box.low.x, box.low.z) - reach, dvec2(box.high.x, box.high.z) + reach, reach};
}

double Sequence::fitted(int group) {
  if (const auto known = fitted_.find(group); known != fitted_.end()) return known->second;
  const Box& box = bounds();
  double needed = 0;
  for (int frame = 0; frame < (first_->varies || first_->turntable.frames > 0 ? frames_ : 1); ++frame) {
    const Posed now = posed({frame});
    const std::optional<GroundPatch> patch = ground(*now.scene);
    const std::vector<dvec3> shadow = patch ? outline(*patch) : std::vector<dvec3>();
    for (size_t i = 0; i < first_->viewpoints.size(); ++i) {
      if (first_->viewpoints[i].group != group) continue;
      const Camera chosen = camera(now, i, {frame});
      needed = std::max(needed, fit({chosen, *now.world, first_->output.size, box, camera_turn({frame})}, shadow));
    }
  }
  return fitted_[group] = needed;
}

Shot Sequence::shot(size_t viewpoint, Moment moment) {
  const Posed now = posed(moment);
  const Camera chosen = camera(now, viewpoint, moment);
  const Box box = needs_bounds(chosen) ? bounds() : Box();
  const double distance = needs_fit(chosen) ? fitted(first_->viewpoints[viewpoint].group) : 0;
  View view = make_view({chosen, *now.world, first_->output.size, box, camera_turn(moment)}, distance);
  if (const auto& crop = first_->output.crop) {
    view.centre -= dvec2(crop->x, crop->y);
    view.size = {crop->z, crop->w};
  }
  return {.scene = now.scene,
          .world = now.world,
          .view = view,
          .shutter = chosen.shutter,
          .ground = ground(*now.scene),
          .is_fitted = needs_fit(chosen)};
}

}  // namespace limn
