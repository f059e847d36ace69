#pragma once

#include "host/acquire/order.hpp"

// A Cyclone 10 LP has no chip ID, so a chip is recognised by two rounds of responses to a few fixed
// challenges. They are public, and never used to authenticate.
namespace pufstation::acquire {

Settings fingerprint_settings(const PufSpec& puf);
BitMatrix fingerprint_challenges(const PufSpec& puf);
Bytes make_fingerprint(const Readouts& readouts);

// False if the two differ by more than their own noise and some drift explain.
bool is_same_chip(const PufSpec& puf, ByteSpan first, ByteSpan second);

}  // namespace pufstation::acquire
