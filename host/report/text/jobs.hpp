#pragma once

#include "proto/station.pb.h"

namespace pufstation::report {

// "readouts stored: 1,200 of 4,000 (30 %), 600 a second, 4.7 s left".
std::string progress_line(const api::JobStatus& job);

// A table of the boards. In a large rack, those without trouble are only counted.
std::string board_states(const google::protobuf::RepeatedPtrField<api::BoardState>& boards);

bool has_trouble(const api::BoardState& board);

}  // namespace pufstation::report
