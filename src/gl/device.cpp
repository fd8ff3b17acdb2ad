#include "gl/device.h"

#include <glad/egl.h>
#include <glad/gles2.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace limn::gl {
namespace {

constexpr const char* install_hint = "On Debian or Ubuntu: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri";

struct Candidate {
  EGLenum platform = 0;
  void* device = nullptr;
  DeviceInfo info;
};

bool lists(const char* extensions, std::string_view name) {
  return extensions != nullptr && std::ranges::count(split(extensions, " "), name) > 0;
}

/// For what can be called before there is a display, which is when glad finds extensions.
template <class Function>
Function client_function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

Candidate describe(EGLDeviceEXT device) {
  const char* extensions =
      client_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
  Candidate candidate{EGL_PLATFORM_DEVICE_EXT, device, {}};
  candidate.info.is_gpu = !lists(extensions, "EGL_MESA_device_software");
  std::array<uint8_t, 16> uuid{};
  EGLint size = 0;
  if (lists(extensions, "EGL_EXT_device_persistent_id") &&
      client_function<PFNEGLQUERYDEVICEBINARYEXTPROC>("eglQueryDeviceBinaryEXT")(
          device, EGL_DEVICE_UUID_EXT, uuid.size(), uuid.data(), &size) == EGL_TRUE) {
    candidate.info.uuid = fmt::format("{:02x}", fmt::join(uuid, ""));
    for (const size_t at : {8, 13, 18, 23}) candidate.info.uuid.insert(at, "-");
  }
  return candidate;
}

std::vector<Candidate> find_candidates() {
  if (gladLoaderLoadEGL(EGL_NO_DISPLAY) == 0) fail(Status::Device, "libEGL is not installed. {}", install_hint);
  const char* extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  std::vector<Candidate> candidates;
  if (lists(extensions, "EGL_EXT_platform_device")) {
    std::array<EGLDeviceEXT, 64> devices{};
    EGLint count = 0;
    client_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(), &count);
    std::transform(devices.begin(), devices.begin() + count, std::back_inserter(candidates), describe);
    std::stable_partition(candidates.begin(), candidates.end(),
                          [](const Candidate& candidate) { return candidate.info.is_gpu; });
  }
  if ((candidates.empty() || candidates.back().info.is_gpu) && lists(extensions, "EGL_MESA_platform_surfaceless")) {
    candidates.push_back({EGL_PLATFORM_SURFACELESS_MESA, nullptr, {}});
  }
  if (candidates.empty()) fail(Status::Device, "EGL has no driver. {}", install_hint);
  for (size_t i = 0; i < candidates.size(); ++i) candidates[i].info.index = i;
  return candidates;
}

bool matches(const DeviceInfo& info, const std::string& choice) {
  if (choice == "auto") return true;
  if (choice == "cpu" || choice == "gpu") return info.is_gpu == (choice == "gpu");
  // nvidia-smi puts "GPU-" before a UUID.
  return choice == std::to_string(info.index) ||
         (!info.uuid.empty() && (choice == info.uuid || choice == "gpu-" + info.uuid));
}

/// EGL gives the same one each time.
EGLDisplay display_of(const Candidate& candidate) {
  return client_function<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(candidate.platform,
                                                                                      candidate.device, nullptr);
}

}  // namespace

class Context::Connection {
 public:
  /// Fills in the candidate's name and version, or its problem.
  explicit Connection(Candidate& candidate) : display_(display_of(candidate)) {
    candidate.info.problem = open(candidate.info);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    if (context_ != EGL_NO_CONTEXT) {
      eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
      eglDestroyContext(display_, context_);
    }
    eglTerminate(display_);  // also waits for Mesa to write its shader cache
  }

 private:
  std::string open(DeviceInfo& info) {
    if (eglInitialize(display_, nullptr, nullptr) != EGL_TRUE || gladLoaderLoadEGL(display_) == 0)
      return "its driver does not start";
    const std::array<EGLint, 5> version = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    eglBindAPI(EGL_OPENGL_ES_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    if (context_ == EGL_NO_CONTEXT || eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE ||
        gladLoadGLES2(reinterpret_cast<GLADloadfunc>(eglGetProcAddress)) == 0) {
      return "it lacks surfaceless OpenGL ES 3.2";
    }
    info.name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    info.version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
    return GLAD_GL_EXT_clip_control == 0 ? "it lacks GL_EXT_clip_control" : "";
  }

  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (Candidate& candidate : find_candidates()) {
    const Context::Connection connection(candidate);
    devices.push_back(candidate.info);
  }
  return devices;
}

Context::Context(const std::string& choice) {
  std::string problems;
  for (Candidate& candidate : find_candidates()) {
    if (!matches(candidate.info, lower_case(choice))) continue;
    auto connection = std::make_unique<Connection>(candidate);
    if (candidate.info.problem.empty()) {
      connection_ = std::move(connection);
      device_ = candidate.info;
      return;
    }
    problems += fmt::format("device {}: {}. ", candidate.info.index, candidate.info.problem);
  }
  if (problems.empty()) fail(Status::Device, "no device matches --device {}; `limn devices` lists them", choice);
  fail(Status::Device, "no usable device: {}{}", problems, install_hint);
}

Context::~Context() = default;

void start_driver(const std::string& choice) {
  for (const Candidate& candidate : find_candidates()) {
    if (matches(candidate.info, lower_case(choice)) &&
        eglInitialize(display_of(candidate), nullptr, nullptr) == EGL_TRUE)
      return;
  }
}

void prepare_driver(int threads) {
  // With one core, llvmpipe is faster on the calling thread than on a thread of its own.
  setenv("LP_NUM_THREADS", std::to_string(threads > 1 ? threads : 0).c_str(), 0);
  // Otherwise llvmpipe may take a mipmap level from one pixel for all four of a quad, and ours are not neighbours.
  const char* flags = std::getenv("GALLIVM_PERF");
  setenv("GALLIVM_PERF", (flags == nullptr ? "no_quad_lod" : std::string(flags) + ",no_quad_lod").c_str(), 1);
}

}  // namespace limn::gl
