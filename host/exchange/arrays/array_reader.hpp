#pragma once

#include "host/exchange/arrays/archive.hpp"
#include "host/exchange/collector.hpp"

namespace pufstation::exchange {

// An array of responses, whose axes the options must explain.
void read_array(NpyReader& reader, Collector& collector);

// pypuf's file, or any archive with arrays of challenges and responses, or with a single array.
void read_array_archive(const Archive& archive, Collector& collector);

}  // namespace pufstation::exchange
