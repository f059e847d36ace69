#pragma once

#include "host/bits/responses.hpp"

namespace pufstation {

struct FleetShape {
  std::size_t boards = 0;
  std::size_t challenges = 0;
  std::size_t challenge_bits = 0;  // 0 if the data came without challenges
  std::size_t response_bits = 0;
  std::size_t rounds = 1;
  std::size_t votes = 0;  // 0 if not known
  // Reads that start and end on multiples of this touch no stored block twice. About 40 kB a
  // board, and a multiple of 40 unless responses are very wide.
  std::size_t block_challenges = 1280;
};

enum class Counts { kSkip, kRead };

// Every board's readouts of the same challenges at one delay: what an analysis streams through.
// All reads are thread-safe and reuse the memory of their last argument.
class Fleet {
 public:
  virtual ~Fleet() = default;

  virtual const FleetShape& shape() const = 0;
  virtual BitMatrix challenges(std::size_t first, std::size_t count) const = 0;
  virtual void read(std::size_t board, std::size_t first, std::size_t count, Counts counts,
                    Readouts& readouts) const = 0;

  // A board's reference responses: the majority of its rounds.
  void read_reference(std::size_t board, std::size_t first, std::size_t count,
                      Responses& reference) const;
};

class MemoryFleet final : public Fleet {
 public:
  // Without challenges, pass a matrix of width 0.
  MemoryFleet(BitMatrix challenges, std::vector<Readouts> boards, std::size_t votes = 0);

  const FleetShape& shape() const override { return shape_; }
  BitMatrix challenges(std::size_t first, std::size_t count) const override {
    return challenges_.slice(first, count);
  }
  void read(std::size_t board, std::size_t first, std::size_t count, Counts counts,
            Readouts& readouts) const override;

 private:
  BitMatrix challenges_;
  std::vector<Readouts> boards_;
  FleetShape shape_;
};

// How many challenges make a block: see FleetShape::block_challenges.
std::size_t block_challenges_for(std::size_t response_bits, std::size_t rounds);

}  // namespace pufstation
