#include "host/acquire/capability.hpp"
#include "host/base/text.hpp"
#include "host/bringup/loader.hpp"
#include "host/daemon/operation.hpp"
#include "proto/hardware.pb.h"

namespace pufstation::daemon {
namespace {

// Dismisses a board that was loaded, unless it now says that it holds the manifest's image.
void confirm(acquire::Rack& rack, std::size_t board, const bringup::Manifest& manifest) {
  const std::optional<link::Identity>& identity = rack.identity(board);
  if (!identity) {
    rack.dismiss(board,
                 "it does not answer after the load; check that the bitstream is "
                 "uncompressed and built for this part, and the UART's wiring");
  } else if (identity->image_name() != manifest.image) {
    rack.dismiss(board, fmt::format("it reports image {} after the load, not {}; check that the "
                                    "bitstream is built for this part, and its manifest with it",
                                    identity->image_name(), printable(manifest.image)));
  }
}

void describe(const acquire::Rack& rack, std::size_t at, api::ProgramResult::Board& board) {
  board.set_serial(rack.socket(at).serial);
  board.set_confirmed(!rack.failed(at));
  if (rack.failed(at)) board.set_problem(rack.status(at).cause);
  if (const std::optional<link::Identity>& identity = rack.identity(at)) {
    board.set_image(identity->image_name());
    board.set_simulated(identity->simulated);
  }
}

api::ProgramResult program(const api::ProgramRequest& request, Call& call) {
  if (!usb::is_usb(request.boards())) {
    throw BadInput("only USB boards are programmed; give --boards usb or usb:SERIAL,...");
  }
  const bringup::Manifest manifest = bringup::read_manifest(request.image());
  const std::vector<usb::Attached> boards = usb::choose_boards(request.boards());
  const std::vector<std::string> problems = bringup::load_image(
      boards, manifest, request.flash() ? bringup::Memory::kFlash : bringup::Memory::kVolatile,
      request.jobs(), call.progress);

  std::vector<link::Socket> sockets;
  for (std::size_t at = 0; at < boards.size(); ++at) {
    link::Socket& socket = sockets.emplace_back(boards[at].socket);
    if (problems[at].empty()) continue;
    socket.connect = [&problem = problems[at]]() -> std::unique_ptr<link::Transport> {
      throw Failure("{}", problem);
    };
  }
  acquire::Rack rack(std::move(sockets), call.threads, call.progress, call.boards);

  api::ProgramResult result;
  result.set_image(manifest.image);
  result.set_board(manifest.board);
  result.set_part(manifest.part);
  result.set_flash(request.flash());
  result.set_boards(rack.size());
  for (std::size_t at = 0; at < rack.size(); ++at) {
    if (problems[at].empty()) confirm(rack, at, manifest);
    describe(rack, at, *result.add_per_board());
    if (!rack.failed(at)) result.set_confirmed(result.confirmed() + 1);
  }
  if (result.confirmed() < result.boards()) {
    call.fail("not every board was loaded. " + acquire::describe_failures(rack));
  }
  return result;
}

const Operation kOperation(program);

}  // namespace
}  // namespace pufstation::daemon
