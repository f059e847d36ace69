#pragma once

namespace pufstation::entropy {

// h(p), in bits.
double binary_entropy(double p);

// The p <= 1/2 with h(p) = rate, after limiting the rate to [0, 1]: no predictor of a source of
// this entropy rate errs on fewer bits (Definition 3 of the paper).
double cloning_error(double rate);

}  // namespace pufstation::entropy
