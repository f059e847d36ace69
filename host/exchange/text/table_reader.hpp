#pragma once

#include "host/exchange/collector.hpp"

namespace pufstation::exchange {

// Adds the readouts of a table, or of bare responses, to `collector`.
void read_table(InputFile& file, Collector& collector);

}  // namespace pufstation::exchange
