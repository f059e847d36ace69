#pragma once

#include "host/base/progress.hpp"
#include "host/exchange/dataset.hpp"
#include "host/exchange/read_options.hpp"

namespace pufstation::exchange {

// Reads files of any kind that docs/files.md lists, as one run. Throws BadInput, naming the file
// and the line, if one is damaged or can be read in two ways. `progress` must outlive the delivery.
Dataset read_dataset(std::vector<std::filesystem::path> files, ReadOptions options,
                     Progress& progress);

}  // namespace pufstation::exchange
