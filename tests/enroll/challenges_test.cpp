#include <gtest/gtest.h>

#include "host/base/error.hpp"
#include "host/enroll/screening.hpp"
#include "host/enroll/secret_challenges.hpp"
#include "sim/physics/catalog.hpp"

namespace pufstation::enroll {
namespace {

TEST(SecretChallenges, KeepTheirDistanceFromEachOtherAndFromReservedOnes) {
  for (const auto& [bits, spacing] :
       {std::pair{12U, 1U}, {37U, 7U}, {64U, 17U}, {128U, 40U}, {256U, 40U}}) {
    BitMatrix all = reserved_challenges(sim::specify_puf("hbn", {.bits = bits}));
    ASSERT_EQ(challenge_spacing(bits, all.rows(), 1000), spacing);
    const BitMatrix drawn = draw_secret_challenges(all, 1000);
    ASSERT_EQ(drawn.rows(), 1000);
    EXPECT_NE(drawn, draw_secret_challenges(all, 1000));
    std::uint64_t closest = bits;
    for (std::size_t row = 0; row < drawn.rows(); ++row) {
      const std::uint64_t ones = count_ones(drawn.row(row));
      closest = std::min({closest, ones, bits - ones});
      for (std::size_t earlier = 0; earlier < all.rows(); ++earlier) {
        closest = std::min(closest, hamming_distance(drawn.row(row), all.row(earlier)));
      }
      all.append(drawn.row(row));
    }
    EXPECT_GE(closest, spacing) << bits;
  }
}

TEST(SecretChallenges, AreRefusedWhereTooFewExist) {
  EXPECT_THROW(pairs_to_enroll(sim::specify_puf("arbiter", {.bits = 8}), 0), BadInput);
  EXPECT_THROW(pairs_to_enroll(sim::specify_puf("ro", {}), 65'000), BadInput);
  EXPECT_EQ(draw_secret_challenges(BitMatrix(200, 8), 50).rows(), 0);
}

TEST(Screening, NamesTheFirstLimitThatIsBroken) {
  const auto defect = [](const std::vector<std::string>& first,
                         const std::vector<std::string>& second) {
    const Readouts readouts{
        {Responses(BitMatrix::from_strings(first)), Responses(BitMatrix::from_strings(second))}};
    return first_defect(screen(readouts), {.max_bias = 0.1}).value_or(Defect{"none"}).kind;
  };
  EXPECT_EQ(defect({"01", "10"}, {"01", "10"}), "none");
  EXPECT_EQ(defect({"01", "00"}, {"01", "00"}), "stuck bits");
  EXPECT_EQ(defect({"01", "10", "11"}, {"01", "10", "11"}), "biased");
  EXPECT_EQ(defect({"01", "10"}, {"01", "11"}), "noisy");
}

}  // namespace
}  // namespace pufstation::enroll
