#include "host/acquire/capability.hpp"

#include <map>

#include "host/base/text.hpp"
#include "host/link/frame.hpp"

namespace pufstation::acquire {

std::string why_unable(const link::Identity& identity, const Settings& settings) {
  const PufSpec& puf = settings.puf;
  const link::Fabric* fabric = identity.find(puf.fabric);
  if (fabric == nullptr || fabric->variant != puf.variant) {
    return fmt::format(
        "holds no {}; see 'pufstation boards' for what it holds, or use --boards model:COUNT",
        puf.description);
  }
  if (fabric->challenge_bits != puf.challenge_bits || fabric->response_bits != puf.response_bits) {
    return fmt::format("holds {0} with {1} bits, not {2}; give --bits {1}, or use model boards",
                       puf.name, fabric->challenge_bits, puf.challenge_bits);
  }
  if (settings.first_chain + puf.chains > fabric->chains) {
    return fmt::format("holds {} with at most --xor {}; lower it, or use model boards", puf.name,
                       fabric->chains);
  }
  if (settings.delays.back() > fabric->taps) {
    return fmt::format("has taps 1 to {}; lower --delays", fabric->taps);
  }
  if (settings.votes > identity.most_votes) {
    return fmt::format("counts at most {} votes; lower --votes", identity.most_votes);
  }
  // A challenge is never split between requests, and a job stops only between requests.
  constexpr std::uint64_t kMostEvaluations = 1'000'000;
  if (std::uint64_t{settings.votes} * settings.rounds > kMostEvaluations) {
    return fmt::format("takes at most {} evaluations of a challenge; lower --votes or --rounds",
                       kMostEvaluations);
  }
  const ReadoutLayout layout = link::MeasureRequest::from(settings, {}).layout(puf.response_bits);
  if (layout.challenge_bytes() > link::kMostFrameBytes / 2) {
    return fmt::format(
        "would answer one challenge with over {} MiB; take fewer --rounds or --delays",
        link::kMostFrameBytes >> 21);
  }
  return {};
}

const link::Identity& require_capable(const Rack& rack, const Settings& settings) {
  std::optional<std::size_t> first;
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (rack.failed(board)) continue;
    if (!first) first = board;
    const link::Identity& identity = *rack.identity(board);
    const link::Identity& expected = *rack.identity(*first);
    const std::string& serial = rack.socket(board).serial;
    if (const std::string cause = why_unable(identity, settings); !cause.empty()) {
      throw BadInput("board {} {}", serial, cause);
    }
    if (identity.image != expected.image || identity.simulated != expected.simulated) {
      throw BadInput(
          "boards {} and {} hold different images ({}, {}), which are different PUFs; load one "
          "image into all with 'pufstation program', or name the boards with --boards usb:SERIAL",
          rack.socket(*first).serial, serial, expected.image_name(), identity.image_name());
    }
  }
  if (!first) throw Failure("no board can be used: {}", describe_failures(rack));
  return *rack.identity(*first);
}

std::string describe_failures(const Rack& rack) {
  std::map<std::string, std::vector<std::string>> serials_by_cause;
  for (std::size_t board = 0; board < rack.size(); ++board) {
    const BoardStatus& status = rack.status(board);
    if (rack.failed(board)) serials_by_cause[status.cause].push_back(status.serial);
  }
  std::string text;
  for (const auto& [cause, serials] : serials_by_cause) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : ". ", list_some(serials, 20), cause);
  }
  return text;
}

}  // namespace pufstation::acquire
