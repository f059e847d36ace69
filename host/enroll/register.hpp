#pragma once

#include <map>

#include "host/acquire/rack.hpp"
#include "host/store/enrollments.hpp"

namespace pufstation::enroll {

struct Sighting {
  std::int64_t enrollment_id = 0;
  double distance = 0;
};

// The signatures of one scheme's chips, side by side in memory.
class Register {
 public:
  explicit Register(store::Scheme scheme);
  Register(store::Database& database, store::Scheme scheme);

  void add(std::int64_t enrollment_id, ByteSpan signature, const Tuning& tuning);

  const store::Scheme& scheme() const { return scheme_; }
  std::size_t size() const { return size_; }
  std::size_t signature_bits() const { return signature_bits_; }

  // The chips at that distance or nearer, nearest first.
  std::vector<Sighting> within(ByteSpan signature, double distance) const;
  // The same for each `wanted` board, by measuring it. An Arbiter chip answers as enrolled only
  // under the tuning that it had then, so each chip is compared under its own.
  std::vector<std::vector<Sighting>> recognise(acquire::Rack& rack, const std::vector<bool>& wanted,
                                               double distance) const;

 private:
  struct Chips {
    std::vector<std::int64_t> ids;
    Bytes signatures;
  };

  void compare(const Chips& chips, ByteSpan signature, double distance,
               std::vector<Sighting>& sightings) const;

  store::Scheme scheme_;
  std::size_t signature_bits_;
  std::size_t signature_bytes_;
  std::size_t size_ = 0;
  std::map<Tuning, Chips> by_tuning_;
};

}  // namespace pufstation::enroll
