#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace pufstation {

// A message is one line for the user: the cause, then the next step.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The request or its files are at fault, and nothing was changed. Exit status 2.
class BadInput : public Error {
  using Error::Error;
};

// A sound request could not be carried out. Exit status 1.
class Failure : public Error {
  using Error::Error;
};

class Cancelled : public Failure {
 public:
  Cancelled() : Failure("stopped before the end") {}
};

}  // namespace pufstation
