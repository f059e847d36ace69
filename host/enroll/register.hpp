#pragma once

#include <set>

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

  void add(std::int64_t enrollment_id, ByteSpan signature, ByteSpan tuning = {});

  const store::Scheme& scheme() const { return scheme_; }
  std::size_t size() const { return ids_.size(); }
  std::size_t signature_bits() const { return signature_bits_; }
  // Every Arbiter tuning under which a signature was taken.
  const std::set<Tuning>& tunings() const { return tunings_; }

  // The chips at that distance or nearer, nearest first.
  std::vector<Sighting> within(ByteSpan signature, double distance) const;

 private:
  store::Scheme scheme_;
  std::size_t signature_bits_;
  std::size_t signature_bytes_;
  std::vector<std::int64_t> ids_;
  Bytes signatures_;
  std::set<Tuning> tunings_;
};

}  // namespace pufstation::enroll
