#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace limn {

/// The program's exit statuses.
enum class Status { Done = 0, Different = 1, BadInput = 2, Device = 3, Output = 4 };

/// An ordinary failure, with a message for the user. It ends one job, never the process.
class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

template <class... Args>
[[noreturn]] void fail(Status status, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(status, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void bad_input(fmt::format_string<Args...> format, Args&&... args) {
  fail(Status::BadInput, format, std::forward<Args>(args)...);
}

/// Runs `work`, and puts `place` before the message of any failure.
template <class Work>
auto within(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", place, error.what());
  }
}

using Warnings = std::vector<std::string>;

}  // namespace limn
