#pragma once

#include "host/base/settings.hpp"
#include "host/bits/responses.hpp"

// Every chip of a design answers the same public challenges once: its survey. Surveys give the
// distances between chips, and a survey's beginning, the signature, identifies its chip.
// Authentication never uses these challenges.
namespace pufstation::enroll {

std::size_t survey_length(const PufSpec& puf);
std::size_t signature_length(const PufSpec& puf);

BitMatrix survey_challenges(const PufSpec& puf);
BitMatrix signature_challenges(const PufSpec& puf);
Bytes signature_of(const Responses& survey, const PufSpec& puf);

// Of the distance between two responses to one challenge, over the challenges.
struct DistanceMoments {
  double mean = 0;
  double variance = 0;
};
DistanceMoments distance_moments(const Responses& one, const Responses& other);

}  // namespace pufstation::enroll
