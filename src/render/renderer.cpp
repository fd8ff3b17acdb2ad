#include "render/renderer.h"

#include "base/stopwatch.h"
#include "render/passes.h"
#include "render/resources/unseen_levels.h"

namespace limn {
namespace {

TextureNeeds needs_of(const Shot& shot, const PictureRequest& request) {
  TextureNeeds needs;
  const MapUse use = request.wants_color() ? all_maps : DataPass::maps_for(request);
  std::set<const Material*> materials;
  for (const Instance& instance : shot.world->instances) {
    if (materials.insert(instance.material).second) add_needs(needs, *instance.material, use);
  }
  if (!request.wants_color()) return needs;
  const Scene& scene = *shot.scene;
  // Rays need no prefiltered panoramas.
  const bool is_traced = scene.output.quality == Quality::High;
  if (is_traced) needs.panoramas.clear();
  const bool is_blurred_behind = scene.background.kind == BackgroundKind::Environment && !rays_show_background(scene);
  if (scene.environment.panorama && (!is_traced || is_blurred_behind))
    needs.panoramas.insert(scene.environment.panorama);
  if (scene.background.kind == BackgroundKind::Image) {
    needs.textures.emplace(scene.background.image.texture, Encoding::SrgbCutout);
    needs.whole.insert(scene.background.image.texture);
  }
  if (scene.background.shader) add_needs(needs, *scene.background.shader);
  for (const auto& pass : scene.passes) add_needs(needs, *pass);
  return needs;
}

}  // namespace

Renderer::Renderer() : textures_(std::make_unique<Textures>()), unseen_levels_(std::make_unique<UnseenLevels>()) {}
Renderer::~Renderer() = default;

void Renderer::start_decoding(const Shot& shot, const PictureRequest& request, int threads) {
  const TextureNeeds needs = needs_of(shot, request);
  textures_->decode(needs, unseen_levels_->find(shot, needs), threads);
}

void Renderer::preload(const Shot& shot, const PictureRequest& request, int threads) {
  start_decoding(shot, request, threads);
  textures_->finish_decoding();
}

void Renderer::expect_device(const std::string& device) {
  if (!context_ && !driver_.valid()) driver_ = std::async(std::launch::async, gl::start_driver, device);
}

const Picture& Renderer::render(const ShotSource& shots, const PictureRequest& request, const RenderOptions& options) {
  const std::string& device = options.device;
  if (context_ && device != device_choice_) {
    passes_.reset();
    textures_ = std::make_unique<Textures>();
    context_.reset();
  }
  picture_.shows_nothing = false;
  if (!request.wants_color() && !request.wants_data()) return picture_;
  if (passes_) passes_->make_room_for(shots(0));
  start_decoding(shots(0), request, options.threads);
  if (!passes_) {
    const Stopwatch stopwatch("context");
    if (driver_.valid()) driver_.wait();
    if (!context_) context_ = std::make_unique<gl::Context>(device);
    device_choice_ = device;
    passes_ = std::make_unique<Passes>(*textures_, DeviceProfile::of(context_->device().name));
  }
  const Stopwatch stopwatch("render");
  if (!request.bytes) picture_.bytes = {};
  if (!request.display) picture_.display = {};
  if (!request.linear) picture_.linear = {};
  picture_.shows_nothing = true;
  try {
    passes_->run(shots, request, options, picture_);
    textures_->finish_decoding();  // a damaged texture is an error even where it is not seen
    gl::check("drawing");
  } catch (...) {
    passes_.reset();  // the failure may have left any state behind
    throw;
  }
  return picture_;
}

std::string Renderer::device_name() const { return context_ ? context_->device().name : ""; }

}  // namespace limn
