#include "host/daemon/call.hpp"

#include <algorithm>

namespace pufstation::daemon {

void Call::warn(std::string message) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string>& sink = diverted_ != nullptr ? *diverted_ : warnings_;
  if (std::ranges::count(sink, message) == 0) sink.push_back(std::move(message));
}

void Call::divert_warnings(std::vector<std::string>* sink) {
  const std::scoped_lock lock(mutex_);
  diverted_ = sink;
}

void Call::fail(std::string message) {
  const std::scoped_lock lock(mutex_);
  if (failure_.empty()) failure_ = std::move(message);
}

std::vector<std::string> Call::warnings(std::size_t skipped) const {
  const std::scoped_lock lock(mutex_);
  return {warnings_.begin() + static_cast<std::ptrdiff_t>(skipped), warnings_.end()};
}

std::string Call::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

}  // namespace pufstation::daemon
