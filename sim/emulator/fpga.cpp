#include "sim/emulator/fpga.hpp"

#include <algorithm>

namespace pufstation::emulator {
namespace {

class Echo final : public link::Transport {
 public:
  void send(ByteSpan bytes) override { heard_.insert(heard_.end(), bytes.begin(), bytes.end()); }
  Activity receive(Bytes& bytes) override {
    bytes.insert(bytes.end(), heard_.begin(), heard_.end());
    heard_.clear();
    return Activity::kIdle;
  }

 private:
  Bytes heard_;
};

}  // namespace

std::unique_ptr<link::Transport> make_echo() { return std::make_unique<Echo>(); }

Fpga::Fpga(std::size_t buffer_bytes)
    : buffer_bytes_(buffer_bytes), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Fpga::configure(Image image) {
  const std::lock_guard lock(mutex_);
  image_ = std::move(image);
  reload_ = true;
}

void Fpga::renew() {
  const std::lock_guard lock(mutex_);
  reload_ = reload_ || !working_;
}

std::size_t Fpga::write(ByteSpan bytes) {
  const std::lock_guard lock(mutex_);
  const std::size_t count = std::min(bytes.size(), buffer_bytes_ - from_host_.size());
  from_host_.insert(from_host_.end(), bytes.begin(), bytes.begin() + count);
  changed_.notify_one();
  return count;
}

std::size_t Fpga::read(std::span<std::uint8_t> bytes) {
  const std::lock_guard lock(mutex_);
  const std::size_t count = std::min(bytes.size(), to_host_.size());
  std::copy_n(to_host_.begin(), count, bytes.begin());
  to_host_.erase(to_host_.begin(), to_host_.begin() + count);
  changed_.notify_one();
  return count;
}

std::size_t Fpga::readable() const {
  const std::lock_guard lock(mutex_);
  return to_host_.size();
}

void Fpga::drop_written() {
  const std::lock_guard lock(mutex_);
  from_host_.clear();
}

void Fpga::drop_readable() {
  const std::lock_guard lock(mutex_);
  to_host_.clear();
  changed_.notify_one();
}

void Fpga::run(const std::stop_token& stop) {
  std::unique_ptr<link::Transport> design;
  std::unique_lock lock(mutex_);
  const auto has_work = [&] {
    return (working_ || !from_host_.empty()) && to_host_.size() < buffer_bytes_;
  };
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    const bool reload = std::exchange(reload_, false);
    const Image image = reload ? image_ : nullptr;
    // A design that is at work holds CTS, so what it has not taken can still be purged.
    const Bytes heard = std::exchange(working_, true) ? Bytes() : std::exchange(from_host_, {});
    Bytes said;
    lock.unlock();
    if (reload) design = image ? image() : nullptr;
    if (design) design->send(heard);
    const bool working = design && design->receive(said) == link::Transport::Activity::kWorking;
    lock.lock();
    working_ = working;
    to_host_.insert(to_host_.end(), said.begin(), said.end());
  }
}

}  // namespace pufstation::emulator
