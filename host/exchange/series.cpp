#include "host/exchange/series.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace pufstation::exchange {

void Series::add_response(ByteSpan packed, std::size_t index) {
  const std::size_t count = size();
  const std::size_t width = responses_.width();
  responses_.reshape(count + 1, width);
  if (width == 1) {
    responses_.set(count, 0, get_bit(packed, index));
  } else {
    const std::size_t bytes = bytes_for(width);
    std::copy_n(&packed[index * bytes], bytes, &responses_.bytes()[count * bytes]);
  }
}

void Series::add_responses(const Responses& more) {
  const std::size_t count = size();
  responses_.reshape(count + more.count(), more.width());
  responses_.copy_from(more.bytes(), 0, count, more.count());
}

void Series::list_challenges(std::vector<std::uint32_t>& numbers) const {
  numbers.resize(size());
  auto next = numbers.begin();
  for (const Stretch stretch : stretches_) {
    const auto first = std::exchange(next, next + (stretch.end - stretch.first));
    std::iota(first, next, stretch.first);
  }
}

}  // namespace pufstation::exchange
