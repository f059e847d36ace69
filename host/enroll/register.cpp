#include "host/enroll/register.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/enroll/survey.hpp"

namespace pufstation::enroll {
namespace {

// The boards' signatures under any of a fleet's tunings. A large fleet of XOR Arbiter chips has
// nearly a tuning for each chip, but few steps for each chain. Then each chain is measured alone at
// each of its steps, and the XOR is taken here, so the work for a board does not grow with the
// fleet.
class Signatures {
 public:
  Signatures(acquire::Rack& rack, const std::vector<bool>& wanted, Settings settings,
             const std::vector<Tuning>& tunings) {
    const BitMatrix asked = signature_challenges(settings.puf);
    std::vector<BitMatrix> challenges(rack.size());
    for (std::size_t board = 0; board < rack.size(); ++board) {
      if (wanted[board]) challenges[board] = asked;
    }
    for (const Tuning& tuning : tunings) {
      for (std::uint32_t chain = 0; chain < tuning.size(); ++chain)
        by_chain_[{chain, tuning[chain]}] = {};
    }
    if (tunings.size() <= by_chain_.size()) by_chain_.clear();
    if (by_chain_.empty()) {
      for (const Tuning& tuning : tunings) {
        whole_[tuning] = rack.measure(settings, challenges, std::vector(rack.size(), tuning));
      }
    }
    settings.puf.chains = 1;
    for (auto& [setting, measured] : by_chain_) {
      settings.first_chain = setting.first;
      const Tuning tuning(setting.first + 1, setting.second);
      measured = rack.measure(settings, challenges, std::vector(rack.size(), tuning));
    }
  }

  // For a wanted board that has not failed.
  Bytes of(std::size_t board, const Tuning& tuning) const {
    Bytes signature;
    const auto mix_in = [&](const Measured& measured) {
      const ByteSpan part = measured[board].per_delay.front().rounds.front().bytes();
      signature.resize(part.size());
      std::ranges::transform(signature, part, signature.begin(), std::bit_xor<>());
    };
    if (by_chain_.empty()) {
      mix_in(whole_.at(tuning));
    } else {
      for (std::uint32_t chain = 0; chain < tuning.size(); ++chain)
        mix_in(by_chain_.at({chain, tuning[chain]}));
    }
    return signature;
  }

 private:
  using Measured = std::vector<acquire::Rack::Measured>;

  std::map<Tuning, Measured> whole_;
  std::map<std::pair<std::uint32_t, std::int8_t>, Measured> by_chain_;  // by chain and step
};

}  // namespace

Register::Register(store::Scheme scheme) : scheme_(std::move(scheme)) {
  const PufSpec& puf = scheme_.settings.puf;
  signature_bits_ = signature_length(puf) * puf.response_bits;
  signature_bytes_ = Responses::packed_bytes(signature_length(puf), puf.response_bits);
}

Register::Register(store::Database& database, store::Scheme scheme) : Register(std::move(scheme)) {
  store::for_each_signature(database, scheme_,
                            [&](std::int64_t id, ByteSpan signature, ByteSpan tuning) {
                              add(id, signature, Tuning(tuning.begin(), tuning.end()));
                            });
}

void Register::add(std::int64_t enrollment_id, ByteSpan signature, const Tuning& tuning) {
  if (signature.size() != signature_bytes_) {
    throw Failure("a stored signature is damaged; restore a copy of the database");
  }
  Chips& chips = by_tuning_[tuning];
  chips.ids.push_back(enrollment_id);
  chips.signatures.insert(chips.signatures.end(), signature.begin(), signature.end());
  ++size_;
}

void Register::compare(const Chips& chips, ByteSpan signature, double distance,
                       std::vector<Sighting>& sightings) const {
  for (std::size_t index = 0; index < chips.ids.size(); ++index) {
    const ByteSpan stored =
        ByteSpan(chips.signatures).subspan(index * signature_bytes_, signature_bytes_);
    const double apart = static_cast<double>(hamming_distance(signature, stored)) / signature_bits_;
    if (apart <= distance) sightings.push_back({chips.ids[index], apart});
  }
}

std::vector<Sighting> Register::within(ByteSpan signature, double distance) const {
  std::vector<Sighting> sightings;
  for (const auto& [tuning, chips] : by_tuning_) compare(chips, signature, distance, sightings);
  std::ranges::stable_sort(sightings, {}, &Sighting::distance);
  return sightings;
}

std::vector<std::vector<Sighting>> Register::recognise(acquire::Rack& rack,
                                                       const std::vector<bool>& wanted,
                                                       double distance) const {
  std::vector<Tuning> tunings;
  tunings.reserve(by_tuning_.size());
  for (const auto& [tuning, chips] : by_tuning_) tunings.push_back(tuning);
  const Signatures signatures(rack, wanted, scheme_.settings, tunings);
  std::vector<std::vector<Sighting>> sightings(rack.size());
  for (std::size_t board = 0; board < rack.size(); ++board) {
    if (!wanted[board] || rack.failed(board)) continue;
    for (const auto& [tuning, chips] : by_tuning_) {
      compare(chips, signatures.of(board, tuning), distance, sightings[board]);
    }
    std::ranges::stable_sort(sightings[board], {}, &Sighting::distance);
  }
  return sightings;
}

}  // namespace pufstation::enroll
