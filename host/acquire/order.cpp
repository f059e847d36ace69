#include "host/acquire/order.hpp"

#include "host/bits/fleet.hpp"

namespace pufstation::acquire {

Order Order::for_all(const Settings& settings, const Tuning& tuning, const BitMatrix& challenges) {
  Order order{
      .settings = settings,
      .tuning = tuning,
      .challenges = &challenges,
      .block_challenges = block_challenges_for(settings.puf.response_bits, settings.rounds)};
  if (challenges.rows() > 0) order.stretches = {{0, challenges.rows(), settings.delays}};
  return order;
}

}  // namespace pufstation::acquire
