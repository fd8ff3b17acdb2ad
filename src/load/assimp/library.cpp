#include "load/assimp/library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/version.h>
#include <dlfcn.h>

#include <cstring>
#include <deque>

#include "base/text.h"

namespace limn {
namespace {

/// Assimp is loaded only for the files that need it: linking it would slow the start of every run.
template <class Function>
Function* assimp_function(const char* name) {
  static void* const library = dlopen(LIMN_ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr)
    bad_input("this format needs {}. On Debian or Ubuntu: apt-get install libassimp5", LIMN_ASSIMP_LIBRARY);
  return reinterpret_cast<Function*>(dlsym(library, name));
}

#define ASSIMP(function) assimp_function<decltype(function)>(#function)

class FileSystem {
 public:
  FileSystem(ByteView model, const Path& path) : model_(model), extension_(extension_of(path)) {}

  /// What Assimp is told that the model is called. Its own name might be taken apart.
  [[nodiscard]] std::string model_name() const { return "model" + extension_; }

  aiFileIO io() {
    return {[](aiFileIO* io, const char* name, const char*) {
              return reinterpret_cast<FileSystem*>(io->UserData)->open(name);
            },
            [](aiFileIO*, aiFile*) {}, reinterpret_cast<aiUserData>(this)};
  }

 private:
  struct Open {
    aiFile file;
    ByteView bytes;
    size_t at = 0;
  };

  static Open& state(aiFile* file) { return *reinterpret_cast<Open*>(file->UserData); }

  aiFile* open(const std::string& name) {
    if (name != model_name()) return nullptr;
    Open& open = open_.emplace_back(Open{{}, model_});
    open.file.UserData = reinterpret_cast<aiUserData>(&open);
    open.file.ReadProc = [](aiFile* file, char* out, size_t size, size_t count) {
      Open& self = state(file);
      count = size == 0 ? 0 : std::min(count, (self.bytes.size() - self.at) / size);
      if (count > 0) std::memcpy(out, &self.bytes[self.at], size * count);
      self.at += size * count;
      return count;
    };
    open.file.TellProc = [](aiFile* file) { return state(file).at; };
    open.file.FileSizeProc = [](aiFile* file) { return state(file).bytes.size(); };
    open.file.SeekProc = [](aiFile* file, size_t offset, aiOrigin origin) {
      Open& self = state(file);
      if (origin != aiOrigin_SET) offset += origin == aiOrigin_CUR ? self.at : self.bytes.size();
      if (offset > self.bytes.size()) return aiReturn_FAILURE;
      self.at = offset;
      return aiReturn_SUCCESS;
    };
    return &open.file;
  }

  ByteView model_;
  std::string extension_;
  std::deque<Open> open_;
};

}  // namespace

bool is_assimp_at_least(unsigned major, unsigned minor) {
  return std::pair(ASSIMP(aiGetVersionMajor)(), ASSIMP(aiGetVersionMinor)()) >= std::pair(major, minor);
}

std::shared_ptr<const aiScene> read_with_assimp(ByteView file, const Path& path) {
  FileSystem files(file, path);
  aiFileIO io = files.io();
  const std::shared_ptr<aiPropertyStore> settings(ASSIMP(aiCreatePropertyStore)(), ASSIMP(aiReleasePropertyStore));
  ASSIMP(aiSetImportPropertyInteger)(settings.get(), AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
  std::shared_ptr<const aiScene> scene(
      ASSIMP(aiImportFileExWithProperties)(files.model_name().c_str(), 0, &io, settings.get()),
      ASSIMP(aiReleaseImport));
  if (!scene || scene->mRootNode == nullptr) {
    if (std::string_view(ASSIMP(aiGetErrorString)()).ends_with("bad_alloc")) throw std::bad_alloc();
    bad_input("cannot read it: {}",
              replace_all(ASSIMP(aiGetErrorString)(), files.model_name(), path.filename().native()));
  }
  return scene;
}

}  // namespace limn
