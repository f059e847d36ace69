#pragma once

#include <functional>

#include "host/link/messages.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::sim {

// Gives the RTL of a Verilator board the raw evaluations of a chip, one for each launch.
//
// The physics is fast only in batches, so it works ahead from the request that the RTL is about to
// serve. Each launch is then checked against that request: RTL that drives the fabric with any
// other challenge, tap, chains or tuning gets a Failure, never an answer computed for something
// else.
class FabricStandIn {
 public:
  using ChipMaker = std::function<std::unique_ptr<Chip>(const PufSpec&)>;
  // Of a challenge or response. Position 1 is the lowest bit of the first word.
  static constexpr std::size_t kWords = 8;

  struct Controls {
    std::uint8_t fabric = 0;
    std::uint8_t chains = 0;  // a mask
    std::uint64_t tuning = 0;
    std::uint8_t tap = 0;  // from 0

    bool operator==(const Controls&) const = default;
  };

  FabricStandIn(ChipMaker make_chip, std::uint64_t noise_seed)
      : make_chip_(std::move(make_chip)), noise_seed_(noise_seed) {}

  // The payload of a Measure request, a byte at a time, and then what the RTL made of it.
  void add_request_byte(std::uint8_t byte) { arriving_.push_back(byte); }
  void begin_request(std::uint8_t variant, std::uint16_t challenge_bits, std::uint16_t run_cycles);

  // Returns whether the evaluation settled.
  bool evaluate(const Controls& controls, std::span<const std::uint32_t, kWords> challenge,
                std::span<std::uint32_t, kWords> response);

 private:
  void choose_chip(std::uint8_t variant, std::uint16_t challenge_bits);
  bool is_expected(std::span<const std::uint32_t, kWords> challenge) const;
  void begin_series();
  void fetch();

  ChipMaker make_chip_;
  std::uint64_t noise_seed_;
  PufSpec puf_;
  std::unique_ptr<Chip> chip_;

  Bytes arriving_;
  Bytes payload_;
  link::MeasureRequest request_;
  std::uint16_t run_cycles_ = 0;

  // A series is the votes of all rounds of one challenge at one tap.
  std::size_t series_length_ = 0;
  std::size_t challenge_ = 0;
  std::size_t delay_ = 0;
  std::size_t evaluation_ = 0;  // within the series
  Controls expected_;
  std::vector<std::uint32_t> expected_challenge_;
  std::uint32_t last_word_mask_ = 0;

  Bytes batch_;
  std::size_t batch_left_ = 0;  // evaluations
  std::size_t batch_at_ = 0;    // byte
  std::uint32_t unsettled_left_ = 0;
};

}  // namespace pufstation::sim
