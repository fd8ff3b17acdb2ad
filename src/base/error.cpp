#include "base/error.h"

#include <filesystem>
#include <system_error>

namespace limn {

Error as_error(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr)
    return {Status::BadInput, "it needs more memory than this machine has to spare"};
  if (dynamic_cast<const std::filesystem::filesystem_error*>(&exception) != nullptr)
    return {Status::BadInput, exception.what()};
  if (dynamic_cast<const std::system_error*>(&exception) != nullptr)  // such as a thread that cannot start
    return {Status::Device, exception.what()};
  return {Status::Bug, bug_message(exception.what())};
}

}  // namespace limn
