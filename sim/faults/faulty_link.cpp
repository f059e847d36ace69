#include "sim/faults/faulty_link.hpp"

#include "host/base/random.hpp"

namespace pufstation::sim {
namespace {

enum class Fault { kFlip, kDrop, kRepeat, kInvent, kDelay, kStall, kReset, kUnplug };

using Connect = std::function<std::unique_ptr<link::Transport>()>;

class FaultyLink final : public link::Transport {
 public:
  FaultyLink(Connect connect, FaultPlan plan, std::uint64_t opening)
      : connect_(std::move(connect)),
        plan_(std::move(plan)),
        random_(derive_seed(plan_.seed, opening)),
        board_(connect_()) {}

  void send(ByteSpan bytes) override {
    outbound_.insert(outbound_.end(), bytes.begin(), bytes.end());
    if (!passes(outbound_)) return;
    board_->send(outbound_);
    outbound_.clear();
  }

  Activity receive(Bytes& bytes) override {
    if (stalled_) return Activity::kIdle;
    const Activity activity = board_->receive(inbound_);
    if (inbound_.empty()) return activity;
    // Held-back bytes look like silence, so they arrive after the host has given up on them.
    if (!passes(inbound_)) return Activity::kIdle;
    bytes.insert(bytes.end(), inbound_.begin(), inbound_.end());
    inbound_.clear();
    return activity;
  }

 private:
  // May damage the transfer. False if it is held back.
  bool passes(Bytes& transfer) {
    if (random_.uniform() >= plan_.rate) return true;
    if (plan_.injected) ++*plan_.injected;
    const auto first = static_cast<std::ptrdiff_t>(random_.below(transfer.size()));
    const auto last =
        first + 1 + static_cast<std::ptrdiff_t>(random_.below(transfer.size() - first));
    Bytes part(transfer.begin() + first, transfer.begin() + last);
    // Three faults in four touch bytes alone, as on a real link.
    switch (static_cast<Fault>(random_.below(4) == 0 ? 5 + random_.below(3) : random_.below(5))) {
      case Fault::kFlip:
        flip_bit(transfer, random_.below(8 * transfer.size()));
        break;
      case Fault::kDrop:
        transfer.erase(transfer.begin() + first, transfer.begin() + last);
        break;
      case Fault::kRepeat:
        if (random_.below(2) == 0) part = transfer;
        transfer.insert(part.size() == transfer.size() ? transfer.end() : transfer.begin() + last,
                        part.begin(), part.end());
        break;
      case Fault::kInvent:
        random_.fill(part);
        transfer.insert(transfer.begin() + first, part.begin(), part.end());
        break;
      case Fault::kDelay:
        return false;
      case Fault::kStall:
        stalled_ = true;
        break;
      case Fault::kReset:
        board_ = connect_();
        break;
      case Fault::kUnplug:
        throw link::Disconnected("it was unplugged (a simulated fault); lower --faults");
    }
    return true;
  }

  Connect connect_;
  FaultPlan plan_;
  Random random_;
  std::unique_ptr<link::Transport> board_;
  Bytes outbound_;
  Bytes inbound_;
  bool stalled_ = false;
};

}  // namespace

link::Socket with_faults(link::Socket socket, const FaultPlan& plan) {
  socket.connect = [connect = socket.connect, plan, openings = std::uint64_t{0}]() mutable {
    return std::make_unique<FaultyLink>(connect, plan, openings++);
  };
  return socket;
}

}  // namespace pufstation::sim
