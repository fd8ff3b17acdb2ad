#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/waiting.h"

namespace limn {

namespace {

Path without_links(const Path& path, int& links_left) {
  Path real = "/";
  for (const Path& step : path.relative_path()) {
    if (step.empty() || step == ".") continue;
    real = step == ".." ? real.parent_path() : real / step;
    std::error_code is_no_link;
    const Path target = std::filesystem::read_symlink(real, is_no_link);
    if (!is_no_link && links_left-- > 0) real = without_links(real.parent_path() / target, links_left);
  }
  return real;
}

}  // namespace

Path identity_of(const Path& path) {
  int links_left = 40;  // as in Linux, so that a loop ends
  return without_links(std::filesystem::absolute(path.empty() ? "." : path), links_left);
}

std::optional<int> descriptor_named(const Path& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  const bool is_numbered = path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd";
  return is_numbered ? parse_number<int>(path.filename().native()) : std::nullopt;
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

Bytes read_file(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) bad_input("{}: {}", path.string(), std::strerror(errno));
  if (!S_ISREG(status.st_mode)) bad_input("{}: not a regular file", path.string());
  Bytes bytes(status.st_size);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), status.st_size)) {
    bad_input("{}: cannot read: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

uint64_t hash_file(const Path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return 0;
  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk(size_t{1} << 18);
  Hash hash;
  while (file.read(chunk.data(), std::streamsize(chunk.size())).gcount() > 0)
    hash.add_bytes(chunk.data(), file.gcount());
  return hash.value();
}

bool write_all(int descriptor, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0) return false;  // only a signal that ends the run interrupts a write
    bytes = bytes.subspan(written);
  }
  return true;
}

AtomicFile::AtomicFile(Path path) : path_(std::move(path)) {
  std::error_code error;
  if (std::filesystem::is_symlink(path_, error)) path_ = identity_of(path_);
  if (std::filesystem::exists(path_, error) && !std::filesystem::is_regular_file(path_, error)) {
    fail(Status::Output, "cannot write {}: it exists and is not a regular file", path_.string());
  }
  const Path folder = path_.has_parent_path() ? path_.parent_path() : ".";
  std::filesystem::create_directories(folder, error);
  if (error) fail(Status::Output, "cannot create the folder {}: {}", folder.string(), error.message());

  std::random_device random;  // process ids repeat between containers that share a folder
  temporary_ = folder / fmt::format(".limn-{:08x}{:08x}", random(), random());
  // A file with no name leaves nothing behind if we are killed. Network file systems lack them.
  descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ >= 0 && access(temporary().c_str(), F_OK) == 0) return;
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_with_errno();
  named_ = true;
  take_permissions(S_IRUSR | S_IWUSR);  // others can open the temporary
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (named_) unlink(temporary_.c_str());
}

Path AtomicFile::temporary() const { return named_ ? temporary_ : Path(fmt::format("/proc/self/fd/{}", descriptor_)); }

void AtomicFile::write(ByteView bytes) {
  if (!write_all(descriptor_, bytes)) fail_with_errno();
}

void AtomicFile::take_permissions(unsigned also) const {
  struct stat old {};
  if (stat(path_.c_str(), &old) != 0) return;
  // Only root may give a file away. The rights of a group that cannot be kept must not pass to another.
  const bool has_group = fchown(descriptor_, old.st_uid, old.st_gid) == 0 || fchown(descriptor_, -1, old.st_gid) == 0;
  constexpr const char* access_list = "system.posix_acl_access";
  std::vector<char> entries(std::max<ssize_t>(getxattr(path_.c_str(), access_list, nullptr, 0), 0));
  if (!entries.empty() && getxattr(path_.c_str(), access_list, entries.data(), entries.size()) > 0) {
    fsetxattr(descriptor_, access_list, entries.data(), entries.size(), 0);
  }
  const mode_t group_beyond_others = S_IRWXG & ~((old.st_mode & S_IRWXO) << 3);
  fchmod(descriptor_, (old.st_mode & ACCESSPERMS & ~(has_group ? 0 : group_beyond_others)) | also);
}

void AtomicFile::commit() {
  take_permissions(0);
  if (!named_) {
    if (linkat(AT_FDCWD, temporary().c_str(), AT_FDCWD, path_.c_str(), AT_SYMLINK_FOLLOW) == 0) return;
    if (linkat(AT_FDCWD, temporary().c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail_with_errno();
    named_ = true;
  }
  const int closed = close(descriptor_);  // where a network file system reports a full disk
  descriptor_ = -1;
  if (closed != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) fail_with_errno();
  named_ = false;
}

void AtomicFile::fail_with_errno() const {
  fail(Status::Output, "cannot write {}: {}", path_.string(), std::strerror(errno));
}

void write_file(const Path& path, ByteView bytes) {
  if (const std::optional<int> descriptor = descriptor_named(path)) {
    if (write_to_stream(*descriptor, bytes)) return;
    fail(Status::Output, "cannot write to {}: {}", path == "-" ? "standard output" : path.c_str(), strerror(errno));
  }
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(path.c_str(), "we"), std::fclose);
    if (stream && write_to_stream(fileno(stream.get()), bytes)) return;
    fail(Status::Output, "cannot write to {}: {}", path.string(), strerror(errno));
  }
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace limn
