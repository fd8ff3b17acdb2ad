#include "load/meshes/assimp.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <dlfcn.h>

#include <cstring>
#include <deque>

#include "base/text.h"
#include "load/meshes/precheck.h"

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
  FileSystem(ByteView model, Companions& companions) : model_(model), companions_(companions) {}

  /// What Assimp is told that the model is called. Its own name might be taken apart.
  [[nodiscard]] std::string model_name() const { return "model" + extension_of(companions_.model()); }

  aiFileIO io() {
    return {[](aiFileIO* io, const char* name, const char*) {
              return reinterpret_cast<FileSystem*>(io->UserData)->open(name);
            },
            [](aiFileIO*, aiFile*) {}, reinterpret_cast<aiUserData>(this)};
  }

  /// Assimp carries on without a file that it cannot open, so failures are kept for afterwards.
  void report() {
    if (failure_) std::rethrow_exception(failure_);
    for (const std::string& name : missing_) companions_.report_missing(name);
  }

  Path material_folder;

 private:
  struct Open {
    aiFile file;
    Bytes owned;
    ByteView bytes;
    size_t at = 0;
  };

  static Open& state(aiFile* file) { return *reinterpret_cast<Open*>(file->UserData); }

  aiFile* open(const std::string& name) try {
    if (name == model_name()) return serve({}, model_);
    // Assimp tries other spellings of a name that fails, and for an MTL file the model's own stem.
    const bool is_guess =
        !missing_.empty() && (Path(name).stem() == "model" ||
                              Path(name).filename() == Path(replace_all(missing_.back(), "\\", "/")).filename());
    const std::string meant =
        is_guess && Path(name).stem() == "model" ? companions_.model().stem().string() + ".mtl" : name;
    if (is_guess && meant == name) return nullptr;
    const std::optional<Path> path = companions_.find(meant);
    if (!path) {
      if (!is_guess) missing_.push_back(name);
      return nullptr;
    }
    if (is_guess) missing_.pop_back();
    material_folder = Path(replace_all(meant, "\\", "/")).parent_path();
    const Bytes file = read_file(*path);
    Bytes bytes = within(meant, [&] { return tidied(file, ".mtl"); });  // no other companion is read through Assimp
    const ByteView view = bytes;
    return serve(std::move(bytes), view);
  } catch (...) {
    if (!failure_) failure_ = std::current_exception();
    return nullptr;
  }

  aiFile* serve(Bytes owned, ByteView bytes) {
    Open& open = open_.emplace_back(Open{{}, std::move(owned), bytes});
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
  Companions& companions_;
  std::deque<Open> open_;
  std::vector<std::string> missing_;
  std::exception_ptr failure_;
};

}  // namespace

AssimpScene read_with_assimp(ByteView file, Companions& companions) {
  FileSystem files(file, companions);
  aiFileIO io = files.io();
  const std::shared_ptr<aiPropertyStore> settings(ASSIMP(aiCreatePropertyStore)(), ASSIMP(aiReleasePropertyStore));
  ASSIMP(aiSetImportPropertyInteger)(settings.get(), AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
  const std::shared_ptr<const aiScene> scene(
      ASSIMP(aiImportFileExWithProperties)(files.model_name().c_str(), 0, &io, settings.get()),
      ASSIMP(aiReleaseImport));
  files.report();
  if (!scene || scene->mRootNode == nullptr) {
    bad_input("cannot read it: {}",
              replace_all(ASSIMP(aiGetErrorString)(), files.model_name(), companions.model().filename().native()));
  }
  return {scene, files.material_folder};
}

}  // namespace limn
