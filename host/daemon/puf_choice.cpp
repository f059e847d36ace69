#include "host/daemon/puf_choice.hpp"

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::daemon {

PufSpec choose_puf(const api::PufChoice& choice) {
  if (!choice.has_puf()) throw BadInput("--puf is required; 'pufstation pufs' lists the choices");
  sim::PufOptions options;
  if (choice.has_bits()) options.bits = choice.bits();
  if (choice.has_xor_()) options.xor_width = choice.xor_();
  if (choice.has_loops()) options.loops = choice.loops();
  if (choice.has_wiring()) options.wiring = choice.wiring();
  if (choice.has_upper_xor()) options.upper_xor = choice.upper_xor();
  return sim::specify_puf(choice.puf(), options);
}

std::vector<std::uint32_t> choose_delays(std::string_view text, const PufSpec& puf) {
  if (puf.taps == 0) throw BadInput("--puf {} has no delay taps; leave --delays out", puf.name);
  return parse_numbers(text, "--delays", 1, puf.taps);
}

}  // namespace pufstation::daemon
