#include "host/analysis/entropy/choice.hpp"

#include "host/analysis/entropy/reach.hpp"
#include "host/base/error.hpp"

namespace pufstation::entropy {

Control make_control(const FleetShape& shape, Method method) {
  if (shape.boards < 2) {
    throw BadInput(
        "entropy is estimated across boards, and the run has one; collect from at least "
        "two, or see 'analyze chips' for a single chip");
  }
  if (shape.boards > kMostBoards) {
    throw BadInput("entropy is estimated from at most {} boards, not {}; collect a smaller run",
                   kMostBoards, shape.boards);
  }
  return {method, shape.boards};
}

Symbols choose_symbols(const FleetShape& shape, const Choice& choice, Control& control,
                       Progress& progress) {
  const Symbols least{choice.order.value_or(1), choice.width};
  if (least.width > shape.response_bits) {
    throw BadInput("--bits-per-response is {}, but a response has only {}; ask for fewer",
                   least.width, shape.response_bits);
  }
  if (least.bits() > kMostSymbolBits) {
    throw BadInput(
        "--order {} and --bits-per-response {} make {}-bit symbols; keep their product "
        "to {}",
        least.order, least.width, least.bits(), kMostSymbolBits);
  }
  if (least.order > shape.challenges) {
    throw BadInput(
        "order {} needs as many challenges, and the run has {}; lower --order or collect "
        "more",
        least.order, shape.challenges);
  }
  if (choice.order) return least;
  return {default_order(control, choice.width, shape.challenges, progress), choice.width};
}

std::size_t choose_sample(const FleetShape& shape, const Choice& choice, std::uint32_t order,
                          std::size_t bits) {
  constexpr std::size_t kMostBits = std::size_t{8} * 96 << 20;
  const std::size_t most = std::max<std::size_t>(
      order, kMostBits / (shape.boards * Responses::stride_bits(shape.response_bits)));
  const std::size_t usual = std::max<std::size_t>(bits / shape.response_bits, 2 * order);
  const std::size_t wanted =
      std::min(choice.sample.value_or(std::min(usual, most)), shape.challenges);
  if (wanted > most || wanted < order) {
    throw BadInput("--sample must hold one group and fit in memory; for this run give {} to {}",
                   order, most);
  }
  return wanted - wanted % order;
}

}  // namespace pufstation::entropy
