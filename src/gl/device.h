#pragma once

#include <memory>
#include <string>
#include <vector>

namespace limn::gl {

struct DeviceInfo {
  size_t index = 0;
  bool is_gpu = false;
  std::string name;
  std::string version;
  std::string uuid;     // empty if the driver does not tell
  std::string problem;  // why limn cannot use it, if it cannot
};

/// Opens every device in turn. GPUs come first.
std::vector<DeviceInfo> list_devices();

/// A surfaceless OpenGL ES 3.2 context, current on the thread that made it.
class Context {
 public:
  /// `choice` is auto, cpu, gpu, an index or a UUID.
  explicit Context(const std::string& choice);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] const DeviceInfo& device() const { return device_; }

  class Connection;

 private:
  std::unique_ptr<Connection> connection_;
  DeviceInfo device_;
};

/// Does the slow part of opening a context ahead of it, on any thread.
void start_driver(const std::string& choice);

/// Sets Mesa's environment variables. Call it before the first context, while the process has one thread.
void prepare_driver(int threads);

}  // namespace limn::gl
