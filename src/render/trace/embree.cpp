#include "render/trace/embree.h"

#include <dlfcn.h>

#include "base/error.h"

namespace limn {

void Embree::check() const {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) fail(Status::Device, "Embree reported error {}", int(error));
}

const Embree& embree() {
  static const Embree functions = [] {
    void* library = dlopen("libembree3.so.3", RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr)
      fail(Status::Device, "high quality needs Embree 3. On Debian 12: apt-get install libembree3-3");
    Embree loaded;
#define LIMN_LOAD(name) loaded.name = reinterpret_cast<decltype(loaded.name)>(dlsym(library, #name));
    LIMN_EMBREE_FUNCTIONS(LIMN_LOAD)
#undef LIMN_LOAD
    // The order of a tree's leaves breaks ties between faces, and with more threads it would vary from run to run.
    loaded.device = loaded.rtcNewDevice("threads=1");
    loaded.check();
    return loaded;
  }();
  return functions;
}

}  // namespace limn
