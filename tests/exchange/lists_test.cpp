#include <gmock/gmock.h>

#include "host/base/error.hpp"
#include "host/exchange/challenge_file.hpp"
#include "host/exchange/integers.hpp"
#include "tests/exchange/scratch.hpp"

namespace pufstation::exchange {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::uint64_t> integers(std::string_view text, std::uint64_t most = 255) {
  return read_integers(Scratch().write("list.txt", text), most);
}

BitMatrix challenges(std::string_view text, std::size_t bits) {
  return read_challenges(Scratch().write("list.txt", text), bits);
}

TEST(Integers, AreReadHoweverTheyWereSaved) {
  for (const char* text :
       {"3\n0\n250\n", "3\r\n0\r\n250", "\uFEFF3\r0\r\r250\r", "symbol\n 3 \n\"0\"\n250,\n",
        "# by hand\n3.0\n0\n2.5e+02\n", "Samples, 25 C\n\n3\n0\n250\n"}) {
    EXPECT_THAT(integers(text), ElementsAre(3, 0, 250)) << text;
  }
}

TEST(Integers, ADamagedLineIsNamedEvenIfItIsTheFirst) {
  for (const char* line : {"-1", "2.5", "1 2", "1,2", "1x", "#N/A", "NaN", "(1)", "256"}) {
    EXPECT_THAT([&] { integers(fmt::format("{}\n7\n8\n9\n", line)); },
                ThrowsMessage<BadInput>(HasSubstr("list.txt, line 1")))
        << line;
  }
  EXPECT_THAT([] { integers("1\r\n\r\nthree\r\n"); }, ThrowsMessage<BadInput>(HasSubstr("line 3")));
  EXPECT_THROW(integers("\n\n"), BadInput);
  EXPECT_THROW(integers("# nothing\n"), BadInput);
}

TEST(Challenges, AreReadInAnyEncoding) {
  const BitMatrix expected = BitMatrix::from_strings({"00010000", "00000001"});
  for (const char* text : {"00010000\n00000001\n", "0x10\n0x01\n", "0001_0000\n0000_0001",
                           "1 1 1 -1 1 1 1 1\n1 1 1 1 1 1 1 -1\n", "Challenge (hex)\n10\n01\n",
                           "0,0,0,1,0,0,0,0\n0,0,0,0,0,0,0,1\n"}) {
    EXPECT_EQ(challenges(text, 8), expected) << text;
  }
}

TEST(Challenges, HexadecimalIsPaddedAtTheEnd) {
  EXPECT_EQ(challenges("f8\na0\n", 5), BitMatrix::from_strings({"11111", "10100"}));
  EXPECT_THAT([] { challenges("f8\n1f\n", 5); }, ThrowsMessage<BadInput>(HasSubstr("line 2")));
}

TEST(Challenges, AListKeepsItsRepeatsAndATableOfReadoutsDoesNot) {
  EXPECT_EQ(challenges("01\n01\n10\n", 2).rows(), 3);
  EXPECT_EQ(challenges("board,challenge,response\na,01,1\na,10,1\nb,01,0\nb,10,0\n", 2),
            BitMatrix::from_strings({"01", "10"}));
}

TEST(Challenges, TheirLengthShowsACounterToBeHexadecimal) {
  EXPECT_EQ(challenges("0\n1\n2\n", 4), BitMatrix::from_strings({"0000", "0001", "0010"}));
}

TEST(Challenges, OfAnotherLengthAreRefused) {
  EXPECT_THROW(challenges("0101\n0110\n", 16), BadInput);  // though as hexadecimal they would fit
  EXPECT_THAT([] { challenges("0101\n0110\n", 64); },
              ThrowsMessage<BadInput>(HasSubstr("has 4 bits, not 64")));
}

}  // namespace
}  // namespace pufstation::exchange
