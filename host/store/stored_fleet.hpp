#pragma once

#include <mutex>

#include "host/bits/fleet.hpp"
#include "host/store/readout_blocks.hpp"

namespace pufstation::store {

// The first `challenges` challenges of some boards of a run, at one delay. Every block is verified
// as it is read; a damaged or missing one throws Failure.
class StoredFleet final : public Fleet {
 public:
  StoredFleet(std::filesystem::path database, Run run, std::vector<RunBoard> boards,
              std::uint32_t delay, std::size_t challenges);
  ~StoredFleet() override;

  const FleetShape& shape() const override { return shape_; }
  BitMatrix challenges(std::size_t first, std::size_t count) const override;
  void read(std::size_t board, std::size_t first, std::size_t count, Counts counts,
            Readouts& readouts) const override;

 private:
  struct Reader;
  std::unique_ptr<Reader> borrow() const;
  void give_back(std::unique_ptr<Reader> reader) const;

  std::filesystem::path database_;
  Run run_;
  std::vector<RunBoard> boards_;
  std::uint32_t delay_;
  FleetShape shape_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Reader>> idle_readers_;
};

}  // namespace pufstation::store
