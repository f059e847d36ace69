#include "host/acquire/capability.hpp"
#include "host/acquire/tunings.hpp"
#include "host/base/text.hpp"
#include "host/bringup/calibration.hpp"
#include "host/daemon/board_choice.hpp"
#include "host/daemon/operation.hpp"
#include "host/store/calibrations.hpp"
#include "proto/hardware.pb.h"
#include "proto/wire.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::daemon {
namespace {

using Chains = std::vector<bringup::ChainCalibration>;

// Chains that were not calibrated this time keep their steps.
void overlay(const Chains& chains, Tuning& tuning) {
  tuning.resize(std::max(tuning.size(), chains.size()));
  std::ranges::transform(chains, tuning.begin(), &bringup::ChainCalibration::steps);
}

void describe(const Chains& chains, api::CalibrateResult::Board& board) {
  for (const bringup::ChainCalibration& found : chains) {
    api::CalibrateResult::Chain& chain = *board.add_chains();
    chain.set_chain(board.chains_size());
    chain.set_steps(found.steps);
    chain.set_ones_before(found.ones_before);
    chain.set_ones_after(found.ones_after);
    chain.set_balanced(found.balanced());
  }
  board.set_balanced(std::ranges::all_of(chains, &bringup::ChainCalibration::balanced));
}

void report_failures(const acquire::Rack& rack, const api::CalibrateResult& result, Call& call) {
  if (const std::string failures = acquire::describe_failures(rack); !failures.empty()) {
    call.fail("not every board was calibrated. " + failures);
  }
  std::vector<std::string> skewed;
  for (const api::CalibrateResult::Board& board : result.per_board()) {
    if (!board.balanced()) skewed.push_back(board.serial());
  }
  if (skewed.empty()) return;
  call.fail(fmt::format(
      "{}: the skew is beyond the tuning stages' reach; the best steps were stored, but build the "
      "image again with another placement",
      list_some(skewed)));
}

api::CalibrateResult calibrate(const api::CalibrateRequest& request, Call& call) {
  sim::PufOptions options;
  if (request.has_bits()) options.bits = request.bits();
  if (request.has_xor_()) options.xor_width = request.xor_();
  const PufSpec arbiter = sim::specify_puf("arbiter", options);
  store::Database earlier =
      call.read();  // refuses a file that is not ours before the boards are measured
  acquire::Rack rack = open_rack(request.choice(), arbiter, call);
  const link::Identity identity = acquire::require_capable(rack, {.puf = arbiter});
  const link::Fabric& fabric = *identity.find(arbiter.fabric);
  const std::uint32_t chains = request.has_xor_()
                                   ? request.xor_()
                                   : std::min<std::size_t>(fabric.chains, wire::kTunedChains);
  std::vector<Tuning> tunings = acquire::tune_rack(rack, earlier, arbiter).per_board;
  const std::vector<Chains> found =
      bringup::calibrate(rack, arbiter, chains, fabric.tuning_range, call.progress);
  for (std::size_t at = 0; at < rack.size(); ++at) overlay(found[at], tunings[at]);
  rack.take_fingerprints(arbiter, tunings);

  api::CalibrateResult result;
  result.set_boards(rack.size());
  result.set_simulated(identity.simulated);
  result.set_image(identity.image_name());
  result.set_challenges(bringup::kCalibrationChallenges);
  store::Database database = call.write();
  store::Transaction transaction(database);
  for (std::size_t at = 0; at < rack.size(); ++at) {
    api::CalibrateResult::Board& board = *result.add_per_board();
    board.set_serial(rack.socket(at).serial);
    if (rack.failed(at)) {
      board.set_problem(rack.status(at).cause);
    } else {
      describe(found[at], board);
      store::save_calibration(database, board.serial(), result.image(),
                              {tunings[at], rack.fingerprint(at)});
    }
  }
  transaction.commit();
  report_failures(rack, result, call);
  return result;
}

const Operation kOperation(calibrate);

}  // namespace
}  // namespace pufstation::daemon
