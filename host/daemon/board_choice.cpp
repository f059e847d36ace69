#include "host/daemon/board_choice.hpp"

#include "host/base/text.hpp"
#include "host/usb/sockets.hpp"
#include "sim/faults/faulty_link.hpp"
#include "sim/model/model_board.hpp"
#include "sim/physics/catalog.hpp"
#include "sim/verilator/verilator_board.hpp"

namespace pufstation::daemon {
namespace {

std::string_view kind_of(const api::BoardChoice& choice) {
  return std::string_view(choice.boards()).substr(0, choice.boards().find(':'));
}

link::Socket simulated_socket(std::string_view kind, std::uint32_t number,
                              const api::BoardChoice& choice, const PufSpec& puf,
                              std::uint64_t noise_seed) {
  sim::ChipConditions conditions{.fleet_seed = choice.fleet_seed(),
                                 .number = number,
                                 .noise = choice.noise(),
                                 .skew = choice.skew()};
  if (choice.has_temperature()) conditions.temperature = choice.temperature();
  const auto make_board = kind == "verilator" ? sim::make_verilator_board : sim::make_model_board;
  link::Socket socket{sim::chip_serial(number), std::string(kind),
                      [=] { return make_board(puf, conditions, noise_seed); }};
  if (choice.faults() == 0) return socket;
  return sim::with_faults(std::move(socket), {choice.faults(), derive_seed(noise_seed, number)});
}

// The chip numbers [first, end) that --shard leaves of `count`.
std::pair<std::size_t, std::size_t> shard_of(const api::BoardChoice& choice, std::size_t count) {
  if (!choice.has_shard()) return {0, count};
  const std::vector<std::string_view> parts = split(choice.shard(), '/');
  if (parts.size() != 2) throw BadInput("--shard takes I/N, such as 2/8, not '{}'", choice.shard());
  const std::size_t shards = parse_count(parts[1], "N of --shard I/N", 1, count);
  const std::size_t shard = parse_count(parts[0], "I of --shard I/N", 1, shards);
  return {(shard - 1) * count / shards, shard * count / shards};
}

std::vector<link::Socket> usb_sockets(const api::BoardChoice& choice) {
  if (choice.has_shard() || choice.faults() != 0) {
    throw BadInput("--shard and --faults apply to model and Verilator boards only; leave them out");
  }
  return usb::sockets(choice.boards());
}

}  // namespace

bool is_simulated_fleet(const api::BoardChoice& choice) {
  return kind_of(choice) == "model" || kind_of(choice) == "verilator";
}

std::vector<link::Socket> open_sockets(const api::BoardChoice& choice, const PufSpec& puf,
                                       std::uint64_t noise_seed, Call& call) {
  const std::string_view kind = kind_of(choice);
  if (kind == "usb" && (choice.fleet_seed() != 1 || choice.noise() != 1 || choice.skew() != 0)) {
    call.warn(
        "--fleet-seed, --noise and --skew do nothing to USB boards; for emulated ones, give them "
        "to "
        "'pufstation emulate'");
  }
  if (kind == "usb") return usb_sockets(choice);
  if (!is_simulated_fleet(choice) || kind == choice.boards()) {
    throw BadInput("--boards takes usb, usb:SERIAL,..., verilator:COUNT or model:COUNT, not '{}'",
                   choice.boards());
  }
  const std::size_t count =
      parse_count(choice.boards().substr(kind.size() + 1), "COUNT of --boards", 1, kMostBoards);
  std::vector<link::Socket> sockets;
  for (auto [number, end] = shard_of(choice, count); number < end; ++number) {
    sockets.push_back(simulated_socket(kind, number, choice, puf, noise_seed));
  }
  return sockets;
}

link::Socket reopen_socket(std::string_view kind, const std::string& serial,
                           const api::BoardChoice& choice, const PufSpec& puf,
                           std::uint64_t noise_seed) {
  if (kind != "usb")
    return simulated_socket(kind, sim::chip_number(serial), choice, puf, noise_seed);
  api::BoardChoice named = choice;
  named.set_boards("usb:" + serial);
  return usb_sockets(named).at(0);
}

}  // namespace pufstation::daemon
