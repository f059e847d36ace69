#pragma once

#include <cstddef>
#include <cstdint>

// The two products that training spends its time in. Features are bytes of +1 or -1,
// feature by feature for a batch of challenges. Every sum is made in one fixed order, so the
// results are the same on every instruction set.
namespace pufstation::predict {

inline constexpr std::size_t kBatch = 256;

// values[c] = the sum over features f of signs[f][c] * weights[f].
void weigh_signs(const std::int8_t* signs, std::size_t features, const float* weights,
                 float* values);

// sums[f] = the sum over challenges c of signs[f][c] * values[c].
void correlate_signs(const std::int8_t* signs, std::size_t features, const float* values,
                     float* sums);

}  // namespace pufstation::predict
