#include "sim/emulator/replay.hpp"

#include "host/link/frame.hpp"
#include "proto/wire.hpp"

namespace pufstation::emulator {
namespace {

constexpr std::size_t kSessionBytes = 4;

using Recording = std::vector<Bytes>;

class Replayer final : public link::Transport {
 public:
  Replayer(std::unique_ptr<link::Transport> board, std::shared_ptr<Recording> recording)
      : board_(std::move(board)), recording_(std::move(recording)) {}

  void send(ByteSpan bytes) override { board_->send(bytes); }

  Activity receive(Bytes& bytes) override {
    Bytes said;
    const Activity activity = board_->receive(said);
    ByteSpan unread = said;
    while (const std::optional<link::Frame> frame = decoder_.next(unread)) {
      Bytes payload(frame->payload.begin(), frame->payload.end());
      if (frame->type == wire::kFrameIdentity) next_ = recording_->empty() ? kRecords : 0;
      if (frame->type == wire::kFrameReadouts) record_or_replace(payload);
      link::encode_frame({frame->type, frame->sequence, payload}, bytes);
    }
    return activity;
  }

 private:
  static constexpr std::size_t kRecords = SIZE_MAX;

  void record_or_replace(Bytes& payload) {
    if (next_ == kRecords) {
      recording_->push_back(payload);
      return;
    }
    const Bytes& old = (*recording_)[next_++ % recording_->size()];
    for (std::size_t at = kSessionBytes; at < payload.size(); ++at) {
      payload[at] = at < old.size() ? old[at] : 0;
    }
  }

  std::unique_ptr<link::Transport> board_;
  std::shared_ptr<Recording> recording_;
  link::FrameDecoder decoder_;
  std::size_t next_ = kRecords;
};

}  // namespace

Image with_replay(Image honest) {
  return [honest = std::move(honest), recording = std::make_shared<Recording>()] {
    return std::make_unique<Replayer>(honest(), recording);
  };
}

}  // namespace pufstation::emulator
