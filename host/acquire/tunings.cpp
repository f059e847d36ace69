#include "host/acquire/tunings.hpp"

#include "host/acquire/fingerprint.hpp"
#include "host/store/calibrations.hpp"

namespace pufstation::acquire {

std::vector<Tuning> tune_rack(Rack& rack, store::Database& database, const PufSpec& puf,
                              Stranger stranger, const std::map<std::string, Tuning>& kept) {
  const auto stored_for = [&](const link::Socket& socket, const std::string& image) {
    try {
      return store::find_calibration(database, socket.own_serial(), image);
    } catch (const Failure&) {
      if (stranger == Stranger::kRefuse) throw;
      return store::Calibration{};
    }
  };
  std::vector<Tuning> tunings(rack.size());
  std::map<std::size_t, Bytes> calibrated_chips;
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (rack.failed(board)) continue;
    const std::string& serial = rack.socket(board).serial;
    const link::Identity& identity = *rack.identity(board);
    if (kept.contains(serial)) {
      tunings[board] = kept.at(serial);
    } else if (identity.find(puf.fabric)->tuning_range > 0) {
      const store::Calibration stored = stored_for(rack.socket(board), identity.image_name());
      tunings[board] = stored.tuning;
      if (!stored.tuning.empty()) calibrated_chips[board] = stored.fingerprint;
    }
  }
  rack.take_fingerprints(puf, tunings);

  for (const auto& [board, fingerprint] : calibrated_chips) {
    if (rack.failed(board) || is_same_chip(puf, fingerprint, rack.fingerprint(board))) continue;
    tunings[board].clear();
    if (stranger == Stranger::kRefuse) {
      rack.dismiss(board,
                   "not the chip that was calibrated under this name; run 'pufstation calibrate' "
                   "on it, or put that one back");
    }
  }
  return tunings;
}

}  // namespace pufstation::acquire
