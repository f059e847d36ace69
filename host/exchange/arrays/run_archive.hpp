#pragma once

#include "host/exchange/arrays/archive.hpp"
#include "host/exchange/dataset.hpp"

// pufstation's own .npz: a whole run, with packed bits.
namespace pufstation::exchange {

bool is_run_archive(const Archive& archive);

BitMatrix read_packed_challenges(const Archive& archive);

// Streams the responses, one board and delay at a time; `archive` must last until they are
// delivered. Boards without serials are named after `name`.
Dataset read_run_archive(const Archive& archive, const std::string& name);

}  // namespace pufstation::exchange
