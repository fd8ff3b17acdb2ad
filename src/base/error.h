#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace limn {

/// The program's exit statuses.
enum class Status { Done = 0, Different = 1, BadInput = 2, Device = 3, Output = 4, Bug = 5 };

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

/// The message for a fault of limn's own, which no input should be able to cause.
inline std::string bug_message(std::string_view what) { return fmt::format("{}; this is a bug in limn", what); }

/// Checks a contract between parts of limn. `contract` says what should be true.
inline void expect(bool holds, std::string_view contract) {
  if (!holds) throw Error(Status::Bug, bug_message(fmt::format("a check failed: {}", contract)));
}

/// Whose fault an exception is, and what to tell the user.
Error as_error(const std::exception& exception);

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
