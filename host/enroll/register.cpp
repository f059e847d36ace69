#include "host/enroll/register.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/enroll/survey.hpp"

namespace pufstation::enroll {

Register::Register(store::Scheme scheme) : scheme_(std::move(scheme)) {
  const PufSpec& puf = scheme_.settings.puf;
  signature_bits_ = signature_length(puf) * puf.response_bits;
  signature_bytes_ = Responses::packed_bytes(signature_length(puf), puf.response_bits);
}

Register::Register(store::Database& database, store::Scheme scheme) : Register(std::move(scheme)) {
  store::for_each_signature(
      database, scheme_,
      [&](std::int64_t id, ByteSpan signature, ByteSpan tuning) { add(id, signature, tuning); });
}

void Register::add(std::int64_t enrollment_id, ByteSpan signature, ByteSpan tuning) {
  if (signature.size() != signature_bytes_) {
    throw Failure("a stored signature is damaged; restore the database from a backup");
  }
  ids_.push_back(enrollment_id);
  signatures_.insert(signatures_.end(), signature.begin(), signature.end());
  tunings_.insert(Tuning(tuning.begin(), tuning.end()));
}

std::vector<Sighting> Register::within(ByteSpan signature, double distance) const {
  std::vector<Sighting> sightings;
  for (std::size_t index = 0; index < ids_.size(); ++index) {
    const ByteSpan stored =
        ByteSpan(signatures_).subspan(index * signature_bytes_, signature_bytes_);
    const double apart = static_cast<double>(hamming_distance(signature, stored)) / signature_bits_;
    if (apart <= distance) sightings.push_back({ids_[index], apart});
  }
  std::ranges::stable_sort(sightings, {}, &Sighting::distance);
  return sightings;
}

}  // namespace pufstation::enroll
