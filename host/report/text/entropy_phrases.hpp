#pragma once

#include "proto/entropy.pb.h"

// Wording that the entropy and delay results share.
namespace pufstation::report {

// "H(10,1)".
std::string entropy_name(std::uint32_t order, std::uint32_t bits_per_response);
// Each as a paragraph.
std::string cautions(const google::protobuf::RepeatedPtrField<std::string>& sentences);
// Broken at spaces to fit a terminal, and ended with a newline.
std::string paragraph(std::string text);

}  // namespace pufstation::report
