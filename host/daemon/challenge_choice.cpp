#include "host/daemon/challenge_choice.hpp"

#include <bit>

#include "host/bits/challenges.hpp"
#include "host/exchange/challenge_file.hpp"
#include "host/exchange/names.hpp"

namespace pufstation::daemon {
namespace {

constexpr std::string_view kFilePrefix = "file:";

ChosenChallenges from_file(const api::CollectRequest& request, std::size_t bits, Call& call) {
  if (request.has_gray_restart() || request.has_min_distance()) {
    throw BadInput("--gray-restart and --min-distance do not apply to a file; leave them out");
  }
  const std::filesystem::path path = request.challenges().substr(kFilePrefix.size());
  const auto warn = [&](const std::string& message) { call.warn(message); };
  return {exchange::read_challenges(path, bits, warn),
          std::string(kFilePrefix) + exchange::shown(path.filename().string())};
}

}  // namespace

ChosenChallenges choose_challenges(const api::CollectRequest& request, std::size_t bits,
                                   std::uint64_t seed, Call& call) {
  if (!request.has_challenges()) throw BadInput("--challenges is required, such as random:1000");
  if (request.challenges().starts_with(kFilePrefix)) return from_file(request, bits, call);

  ChallengePlan plan = ChallengePlan::parse(request.challenges(), bits, seed);
  plan.gray_restart = request.gray_restart();
  plan.min_distance = request.min_distance();
  ChosenChallenges chosen{make_challenges(plan, call.progress), request.challenges()};
  if (plan.gray_restart != 0) chosen.kind += fmt::format(", restart {}", plan.gray_restart);
  if (plan.min_distance != 0) chosen.kind += fmt::format(", distance {}", plan.min_distance);
  if (std::bit_width(plan.total() - 1) > bits) {
    call.warn(fmt::format("{} bits give only {} different challenges, so some are repeated", bits,
                          std::size_t{1} << bits));
  }
  return chosen;
}

}  // namespace pufstation::daemon
