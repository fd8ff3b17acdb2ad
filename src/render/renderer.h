#pragma once

#include <future>

#include "gl/device.h"
#include "image/picture.h"
#include "scene/sequence.h"

namespace limn {

class Passes;
class Textures;
class UnseenLevels;

/// How a picture is made. None of it changes the picture, but for the device.
struct RenderOptions {
  std::string device;  // as for gl::Context
  int threads = 1;
  size_t pictures = 1;  // how many like it are to come
};

/// Turns shots into pictures. It keeps its context, shaders, textures and lighting from one to the next. It opens the
/// device only for the first picture, so a process may fork until then.
class Renderer {
 public:
  Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// Decodes the images that a shot needs, with no GL, so that forked workers can share the result.
  void preload(const Shot& shot, const PictureRequest& request, int threads);

  /// Starts the driver on another thread, while this one loads a scene. The process must not fork afterwards.
  void expect_device(const std::string& device);

  /// `shots` gives the frame's shot for 0, and later or earlier ones for flow and motion blur.
  /// The picture stays valid until the next call.
  const Picture& render(const ShotSource& shots, const PictureRequest& request, const RenderOptions& options);

  /// Closes the device at once, leaving what is on it to the end of the process. No other call may follow.
  void shut_down() { context_.reset(); }

  /// Empty before the first picture.
  [[nodiscard]] std::string device_name() const;

 private:
  void start_decoding(const Shot& shot, const PictureRequest& request, int threads);

  std::future<void> driver_;  // a failure shows again when the context is opened
  std::unique_ptr<gl::Context> context_;
  std::string device_choice_;
  std::unique_ptr<Textures> textures_;
  std::unique_ptr<UnseenLevels> unseen_levels_;
  std::unique_ptr<Passes> passes_;
  Picture picture_;
};

}  // namespace limn
