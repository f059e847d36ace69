#pragma once

#include <map>

#include "host/exchange/dataset.hpp"
#include "host/exchange/read_options.hpp"
#include "host/exchange/series.hpp"

namespace pufstation::exchange {

// Lines the series up by challenge, in the order of the first board, and completes `data`, which
// comes with its boards and its distinct challenges. If a board lacks a readout that the others
// have, it throws BadInput, or with `options.trim` keeps the most that all of them share.
// `labels`, if any, name the challenges in messages.
void fit_rectangle(Dataset& data, std::map<SeriesKey, Series> all_series,
                   const std::vector<std::string>& labels, const ReadOptions& options);

}  // namespace pufstation::exchange
