#include "host/base/text.hpp"
#include "host/daemon/board_choice.hpp"
#include "host/daemon/held_pufs.hpp"
#include "host/daemon/station.hpp"
#include "host/usb/sockets.hpp"
#include "proto/hardware.pb.h"

namespace pufstation::daemon {
namespace {

// A listing should not wait long for a board without an image.
constexpr acquire::Patience kBriefPatience{.silence = std::chrono::seconds(1)};

void describe_usb(const usb::Device& device, api::BoardsResult::Usb& usb) {
  usb.set_port(device.port);
  usb.set_chip(std::string(device.chip.name));
  usb.set_product(printable(device.product));
}

void describe_image(const link::Identity& identity, api::BoardsResult::Board& board) {
  board.set_simulated(identity.simulated);
  if (identity.fabrics.empty()) return;  // a model board takes its image from each command
  board.set_image(identity.image_name());
  for (const PufSpec& held : held_pufs(identity)) {
    api::BoardsResult::Puf& puf = *board.add_pufs();
    puf.set_puf(held.name);
    puf.set_description(held.description);
    puf.set_challenge_bits(held.challenge_bits);
    puf.set_response_bits(held.response_bits);
    puf.set_chains(held.chains);
    puf.set_taps(identity.find(held.fabric)->taps);
  }
}

// The daemon's own jobs hold boards too.
std::string problem_of(const acquire::BoardStatus& board, const Call& call) {
  for (const std::shared_ptr<Job>& job : call.station.jobs()) {
    if (job->is_finished() || job->command().name() == "boards") continue;
    const api::JobStatus status = job->status(true);
    for (const api::BoardState& held : status.per_board()) {
      if (held.serial() != board.serial || held.state() != "measuring") continue;
      return fmt::format("job {} is measuring it; see 'pufstation status'", job->id());
    }
  }
  return board.cause;
}

// Lists the devices, and returns the sockets of those that are boards.
std::vector<link::Socket> list_usb(const std::string& choice, api::BoardsResult& result) {
  std::vector<link::Socket> sockets;
  for (const usb::Attached& found : choice == "usb" ? usb::survey() : usb::choose_boards(choice)) {
    if (found.is_board) {
      describe_usb(found.device, *result.add_per_board()->mutable_usb());
      sockets.push_back(found.socket);
    } else {
      api::BoardsResult::Other& other = *result.add_other_devices();
      other.set_serial(found.device.name);
      describe_usb(found.device, *other.mutable_usb());
    }
  }
  return sockets;
}

api::BoardsResult list_boards(const api::BoardsRequest& request, Call& call) {
  api::BoardsResult result;
  const std::string& choice = request.choice().boards();
  const acquire::Rack rack(
      usb::is_usb(choice) ? list_usb(choice, result) : open_sockets(request.choice(), {}, 0, call),
      call.threads, call.progress, call.boards, kBriefPatience);
  result.set_boards(rack.size());
  for (std::size_t at = 0; at < rack.size(); ++at) {
    api::BoardsResult::Board& board =
        usb::is_usb(choice) ? *result.mutable_per_board(at) : *result.add_per_board();
    board.set_serial(rack.socket(at).serial);
    board.set_kind(rack.socket(at).kind);
    if (rack.failed(at)) {
      board.set_problem(problem_of(rack.status(at), call));
    } else {
      describe_image(*rack.identity(at), board);
    }
  }
  return result;
}

const Operation kOperation(list_boards);

}  // namespace
}  // namespace pufstation::daemon
