#include "host/acquire/tunings.hpp"

#include "host/acquire/fingerprint.hpp"
#include "host/store/calibrations.hpp"

namespace pufstation::acquire {

RackTunings tune_rack(Rack& rack, store::Database& database, const PufSpec& puf,
                      const std::map<std::string, Tuning>& kept) {
  RackTunings tunings{std::vector<Tuning>(rack.size())};
  std::map<std::size_t, Bytes> calibrated_chips;
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (rack.failed(board)) continue;
    const link::Socket& socket = rack.socket(board);
    const link::Identity& identity = *rack.identity(board);
    if (kept.contains(socket.serial)) {
      tunings.per_board[board] = kept.at(socket.serial);
    } else if (identity.find(puf.fabric)->tuning_range > 0) {
      try {
        const auto stored =
            store::find_calibration(database, socket.own_serial(), identity.image_name());
        tunings.per_board[board] = stored.tuning;
        if (!stored.tuning.empty()) calibrated_chips[board] = stored.fingerprint;
      } catch (const Failure& damage) {
        tunings.objections[board] = damage.what();
      }
    }
  }
  rack.take_fingerprints(puf, tunings.per_board);

  for (const auto& [board, fingerprint] : calibrated_chips) {
    if (rack.failed(board) || is_same_chip(puf, fingerprint, rack.fingerprint(board))) continue;
    tunings.per_board[board].clear();
    tunings.objections[board] =
        "not the chip that was calibrated under this name; run 'pufstation calibrate' on it, or "
        "put that one back";
  }
  return tunings;
}

}  // namespace pufstation::acquire
