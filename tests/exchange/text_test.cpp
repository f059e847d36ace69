#include <gmock/gmock.h>

#include <map>

#include "host/base/error.hpp"
#include "host/exchange/read_dataset.hpp"
#include "tests/exchange/scratch.hpp"

namespace pufstation::exchange {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Files = std::vector<std::pair<std::string, std::string>>;

// "01 10 | a: 1 0 / 1 1 | b: ...": the challenges, then each board's rounds. Or the refusal.
std::string outcome(const Files& files, const ReadOptions& options = {}) {
  const Scratch scratch;
  std::vector<std::filesystem::path> paths;
  for (const auto& [name, content] : files) paths.push_back(scratch.write(name, content));
  const auto spell = [](const BitMatrix& rows) {
    std::string text;
    for (std::size_t row = 0; row < rows.rows() && rows.width() > 0; ++row) {
      text += to_bit_string(rows.row(row), rows.width()) + " ";
    }
    return text;
  };
  try {
    Progress progress;
    const Dataset data = read_dataset(paths, options, progress);
    std::string text = spell(data.challenges);
    data.deliver([&](std::size_t board, std::size_t, const Readouts& readouts) {
      text += "| " + data.boards[board].serial + ": ";
      for (const Responses& round : readouts.rounds) {
        text += (&round == readouts.rounds.data() ? "" : "/ ") + spell(round.to_matrix());
      }
    });
    return text.substr(0, text.size() - 1);
  } catch (const BadInput& refusal) {
    return refusal.what();
  }
}

std::string outcome(const std::string& text, const ReadOptions& options = {}) {
  return outcome(Files{{"f.csv", text}}, options);
}

TEST(Table, EverySpellingGivesTheSameRun) {
  const std::string utf16 = [] {
    std::string text = "\xFF\xFE";
    for (const char letter : std::string("challenge\tresponse\r\nA5\t1\r\n0F\t0\r\nC1\t1\r\n")) {
      text += {letter, '\0'};
    }
    return text;
  }();
  const std::string numbered_signs =
      "r,c7,c6,c5,c4,c3,c2,c1,c0\n-1,-1,1,-1,1,1,-1,1,-1\n1,-1,-1,-1,-1,1,1,1,1\n"
      "-1,-1,1,1,1,1,1,-1,-1\n";
  const std::string from_pandas = R"(,challenge,response
0,"[1, 0, 1, 0, 0, 1, 0, 1]",True
1,"[0, 0, 0, 0, 1, 1, 1, 1]",False
2,"[1, 1, 0, 0, 0, 0, 0, 1]",True)";
  const std::string quoted = R"("challenge","response","note"
"A 5","1","x,
y"
"0 F","0",""
C 1,1,)";
  for (const std::string& text : std::vector<std::string>{
           "challenge,response\n10100101,1\n00001111,0\n11000001,1\n",
           "\uFEFFResponse ; CHALLENGE\r\n1;a5\r\n\r\n0;0f\r\n;\r\n1;c1",
           "challenge\tresponse\r0xA5\t1\r0x0F\t0\r0xC1\t1\r",
           "Challenge response pairs\nRows,3\n\nchallenge,response\nA_5,1\n0_F,0\nC_1,1\n",
           "# challenge response\n0b10100101   1\n  0b00001111 0\n# half way\n0b11000001 1\n",
           "sep=,\nchallenge,response,\nA5,-1,\n0F,+1,\nchallenge,response,\nC1,-1.0,\n",
           ",,,,,,,,Label\n1,0,1,0,0,1,0,1,1\n0,0,0,0,1,1,1,1,0\n1,1,0,0,0,0,0,1,1\n",
           "```csv\n10100101 1\n00001111 0\n11000001 1\n```\n", numbered_signs, from_pandas, quoted,
           utf16}) {
    EXPECT_EQ(outcome(text), "10100101 00001111 11000001 | f: 1 0 1") << text;
  }
}

TEST(Table, ADamagedRowIsBlamedWhereverItStands) {
  for (const char* header : {"challenge,response\n", "\n"}) {
    for (const char* damaged :
         {"01x1,1", "0121,1", "011,1", "0111,", "0111", "0111,1,1", "0111,2", "0111,-1",
          "#DIV/0!,1", "about 0111,1", "0111,timeout", "1.01E+03,1", "0111,\"1"}) {
      for (int line = 2; line <= 6; ++line) {
        std::vector<std::string> rows = {"0000,0", "0001,1", "0010,0", "0011,0"};
        rows.insert(rows.begin() + line - 2, damaged);
        std::string text = header;
        for (const std::string& row : rows) text += row + "\r\n";
        EXPECT_THAT(outcome(text), HasSubstr(fmt::format("f.csv, line {}:", line))) << text;
      }
    }
  }
}

TEST(Table, AnAccountantsMinusIsNotTakenForOne) {
  EXPECT_THAT(outcome("c1,c2,r\n1,(1),1\n1,1,(1)\n"), HasSubstr("line 2"));
}

TEST(Table, ARowThatHoldsAColumnsNameIsStillData) {
  EXPECT_EQ(outcome("response,note\n01,output\n10,y\n", {.rows = Axis::kRounds}), "| f: 01 / 10");
}

TEST(Table, AConsoleLogIsNotOne) {
  std::string log = "Ready\nReading the responses\n";
  for (int round = 0; round < 8; ++round) log += fmt::format("[R{}] A1B2\n", round);
  EXPECT_THAT(outcome(log + "All tests passed\nNow going idle\nNothing more follows\n"),
              HasSubstr("console log"));
}

TEST(Table, LinesAreCountedAcrossBuffers) {
  std::string text = "challenge,response\r\n";
  for (int row = 0; row < 50'000; ++row) text += fmt::format("{:016b},1\r\n", row);
  EXPECT_THAT(outcome(text + "oops,1\r\n"), HasSubstr("line 50002:"));
}

TEST(Table, WhatCanBeReadTwoWaysNamesTheFlagThatSettlesIt) {
  EXPECT_THAT(outcome("0101\n0110\n"), HasSubstr("--rows"));
  EXPECT_THAT(outcome("0,1,1\n1,1,0\n"),
              AllOf(HasSubstr("--challenge-bits 2"), HasSubstr("--rows")));
  EXPECT_EQ(outcome("0,1,1\n1,1,0\n", {.challenge = {.bits = 2}}), "01 11 | f: 1 0");
  EXPECT_THAT(outcome("a1,b2\nc3,d4\n"), HasSubstr("--columns"));
  EXPECT_EQ(outcome("a,b\nc,d\n", {.columns = "response,challenge"}), "1011 1101 | f: 1010 1100");

  const std::string digits = "challenge,response\n12,1\n35,0\n";
  EXPECT_THAT(outcome(digits), HasSubstr("--challenge-encoding"));
  EXPECT_EQ(outcome(digits, {.challenge = {Encoding::kHex}}), "00010010 00110101 | f: 1 0");
  EXPECT_EQ(outcome(digits, {.challenge = {Encoding::kDecimal, 6}}), "001100 100011 | f: 1 0");
  EXPECT_THAT(outcome(digits, {.challenge = {Encoding::kDecimal, 5}}), HasSubstr("line 3"));

  const std::string unpadded = "challenge,response\n0x1f,1\n0x2a,1\n0x3,0\n";
  EXPECT_THAT(outcome(unpadded), AllOf(HasSubstr("line 4"), HasSubstr("hex-number")));
  EXPECT_EQ(outcome(unpadded, {.challenge = {Encoding::kHexNumber, 6}}),
            "011111 101010 000011 | f: 1 1 0");
  EXPECT_THAT(outcome("challenge,response1,response2\n01,11,10\n"), HasSubstr("--columns"));
}

TEST(Table, UnlikePartsAreJoinedOnlyOnRequest) {
  const ReadOptions rounds{.rows = Axis::kRounds};
  for (const char* text :
       {"0x1, 0xa3, 0x45\n0x1a, 0x3, 0x45\n", "A3 1 45 7F\n", "b'9f3a'\nb'07c1'\n",
        "00000000: CDA1E346 129F007B\n", "A1,9F3A07C1\nA2,11D0E355\n", "1 0110\n0 0111\n",
        "response\n8'b01101001\n8'b11100010\n", "response (hex),n\nA 1F,1\n1F A,2\n"}) {
    EXPECT_THAT(outcome(text, rounds), AllOf(HasSubstr("unlike parts"), HasSubstr("-encoding")))
        << text;
  }
  const auto as = [](Encoding encoding) {
    return ReadOptions{.response = {encoding}, .rows = Axis::kRounds};
  };
  EXPECT_EQ(outcome("0x1, 0xa3\n1a, 3\n0, 0\n", as(Encoding::kHexBytes)),
            "| f: 0000000110100011 / 0001101000000011 / 0000000000000000");
  EXPECT_THAT(outcome("1 a3\n1 1a3\n", as(Encoding::kHexBytes)), HasSubstr("line 2"));
  EXPECT_EQ(outcome("1 a3\n", as(Encoding::kHex)), "| f: 000110100011");
  EXPECT_EQ(outcome("a3 00 1\n", rounds), "| f: 10100011000000000001");
  EXPECT_EQ(outcome("1_a3\n", rounds), "| f: 000110100011");
}

TEST(Table, ABinaryMarkIsNoHexadecimalDigit) {
  for (const char* text : {"b0110\nb1000\n", "0110b\n1000B\n", "0B0110\n0B1000\n"}) {
    EXPECT_EQ(outcome(text, {.rows = Axis::kRounds}), "| f: 0110 / 1000") << text;
  }
  EXPECT_EQ(outcome("b1\n1b\n", {.rows = Axis::kRounds}), "| f: 10110001 / 00011011");
}

TEST(Table, TwoSetsOfNumberedColumnsAreNotInterleaved) {
  EXPECT_EQ(outcome("a0,a1,b0,b1,response\n1,1,0,0,1\n1,0,0,0,0\n"), "1100 1000 | f: 1 0");
}

TEST(Table, ARowThatIsCommentedOutIsNoBoardAndIsMentioned) {
  std::vector<std::string> warnings;
  const ReadOptions options{.warn = [&](const std::string& text) { warnings.push_back(text); }};
  EXPECT_EQ(outcome("board,challenge,response\nA,01,1\n# B,01,0\n# B,10,0\n", options),
            "01 | A: 1");
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("line 3")));
}

TEST(Table, RowsThatCarryTheirOwnLabelsAreAllData) {
  for (const int rows : {2, 3, 50, 500}) {
    std::string plain = "challenge,response\n";
    std::string labelled;
    std::string numbered;
    for (int row = 0; row < rows; ++row) {
      plain += fmt::format("A{:03X},{}\n", row, row % 2);
      labelled += fmt::format("Challenge: A{:03X} Response: {}\n", row, row % 2);
      numbered += fmt::format("R{0},A{0:03X},{1}\n", row, row % 2);
    }
    EXPECT_EQ(outcome(labelled, {.columns = "-,challenge,-,response"}), outcome(plain)) << rows;
    EXPECT_EQ(outcome(numbered, {.columns = "-,challenge,response"}), outcome(plain)) << rows;
    EXPECT_THAT(outcome(labelled), AllOf(HasSubstr("line 1:"), HasSubstr("--columns")));
  }
}

TEST(Table, TheHeaderAboveAnIndexIsNoResponse) {
  EXPECT_EQ(outcome(",0\n0,1\n1,1\n2,0\n", {.rows = Axis::kChallenges, .columns = "-,response"}),
            "| f: 1 1 0");
  EXPECT_EQ(outcome(",0,1,2\n0,1,0,1\n1,1,1,0\n", {.columns = "-,challenge:2,response"}),
            "10 11 | f: 1 0");
}

TEST(Table, AFlagBesideNumberedFeaturesIsNoChallengeBit) {
  EXPECT_EQ(outcome("run,x0,x1,y\n0,0,1,1\n0,1,0,0\n1,0,1,1\n1,1,0,1\n"), "01 10 | f: 1 0 / 1 1");
}

TEST(Files, AStuckBoardAmongSignsIsNotInverted) {
  const Files files = {{"a", "1\n-1\n"}, {"b", "1\n1\n"}};
  EXPECT_THAT(outcome(files, {.rows = Axis::kChallenges}), HasSubstr("--response-encoding signs"));
  EXPECT_EQ(outcome(files, {.response = {Encoding::kSigns}, .rows = Axis::kChallenges}),
            "| a: 0 1 | b: 0 0");
  EXPECT_THAT(outcome(Files{{"challenges", "1 -1\n-1 1\n"}, {"responses", "1\n1\n"}}),
              HasSubstr("--response-encoding signs"));
  EXPECT_THAT(
      outcome(Files{{"a", "c0,c1,r\n1,-1,0\n-1,1,1\n"}, {"b", "c0,c1,r\n1,-1,1\n-1,1,1\n"}}),
      HasSubstr("--response-encoding signs"));
  EXPECT_EQ(outcome("challenge,response\n01,+1\n10,+1\n"), "01 10 | f: 0 0");
}

TEST(Table, ProseIsNoHeader) {
  for (const char* title : {"# PUF response\n", "Power-up response\n"}) {
    EXPECT_EQ(outcome(std::string(title) + "A1 0F\nA1 0E\n", {.rows = Axis::kRounds}),
              "| f: 1010000100001111 / 1010000100001110");
  }
  EXPECT_EQ(outcome("PUF challenge response\nchallenge,response\nA 1 0,1\nB 0 F,0\nC 0 0,1\n"),
            "101000010000 101100001111 110000000000 | f: 1 0 1");
  EXPECT_EQ(outcome("c r\nA1 0F\n"), "10100001 | f: 00001111");
  EXPECT_EQ(outcome("# challenge response\nA1 0F\n"), "10100001 | f: 00001111");
  EXPECT_EQ(outcome("board,challenge,response\n#1,01,1\n#2,01,0\n"), "01 | #1: 1 | #2: 0");
}

TEST(BareResponses, AreWhatRowsSays) {
  const std::string text = "Power-up values\n0101\n0110\n";
  EXPECT_EQ(outcome(text, {.rows = Axis::kChallenges}), "| f: 0101 0110");
  EXPECT_EQ(outcome(text, {.rows = Axis::kRounds}), "| f: 0101 / 0110");
  EXPECT_EQ(outcome(text, {.rows = Axis::kBoards}), "| f-1: 0101 | f-2: 0110");
  EXPECT_EQ(outcome(text + "1\n", {.rows = Axis::kBits}), "| f: 010101101");
  EXPECT_THAT(outcome("0101\n01\n0110\n", {.rows = Axis::kBits}), HasSubstr("line 2"));
  EXPECT_EQ(outcome("DE AD\nBE EF\n", {.rows = Axis::kRounds}),
            "| f: 1101111010101101 / 1011111011101111");
  EXPECT_EQ(outcome("3 255\n", {.response = {Encoding::kBytes}, .rows = Axis::kRounds}),
            "| f: 0000001111111111");
}

TEST(Files, AreBoardsUnlessTheyAreRounds) {
  const Files files = {{"A/1", "0101\n"}, {"B/1", "0111\n"}};
  EXPECT_EQ(outcome(files), "| A/1: 0101 | B/1: 0111");
  EXPECT_EQ(outcome(files, {.files_are_rounds = true}), "| A/1: 0101 / 0111");
  EXPECT_THAT(outcome(Files{{"a", "0101\n"}, {"b", "01\n"}}), HasSubstr("separate runs"));
}

TEST(Files, ChallengesMayStandApart) {
  const std::pair<std::string, std::string> challenges = {"challenges.txt", "01\n10\n"};
  EXPECT_EQ(outcome(Files{challenges, {"responses.txt", "1\n0\n"}}), "01 10 | responses: 1 0");
  EXPECT_EQ(outcome(Files{challenges, {"resp", "1100\n0001\n"}}, {.rows = Axis::kBoards}),
            "01 10 | resp-1: 11 00 | resp-2: 00 01");
  EXPECT_THAT(outcome(Files{challenges, {"resp", "1\n"}}), HasSubstr("1 response for 2"));
  EXPECT_THAT(outcome(Files{challenges, {"resp", "1\n0\n1\n"}}), HasSubstr("more responses"));
}

TEST(Boards, AreMatchedByChallenge) {
  EXPECT_EQ(outcome("chip,challenge,response\n#1,01,1\nb,10,1\n#1,10,0\nb,01,0\n"),
            "01 10 | #1: 1 0 | b: 0 1");
  EXPECT_EQ(outcome("board,challenge id,response\na,7,1\na,9,0\nb,9,1\nb,7,0\n"),
            "| a: 1 0 | b: 0 1");
  EXPECT_EQ(outcome("challenge,response\n01,1\n01,0\n10,1\n10,1\n"), "01 10 | f: 1 1 / 0 1");
  EXPECT_EQ(outcome("challenge,response,round\n01,1,9\n01,0,3\n"), "01 | f: 0 / 1");
}

TEST(Boards, KeepAChallengeThatRecursByChance) {
  std::string text = "challenge,response\n";
  for (int row = 0; row < 30; ++row) text += fmt::format("{:05b},0\n", row);
  EXPECT_THAT(outcome(text + "00001,1\n"),
              AllOf(HasSubstr("11101 00001 | f: 0"), testing::EndsWith("0 0 1")));
}

TEST(Boards, ThatDifferAreRefusedUnlessTrimmed) {
  const std::string differing = "board,challenge,response\na,00,1\na,01,0\nb,01,1\nb,11,1\n";
  EXPECT_THAT(outcome(differing), AllOf(HasSubstr("'a' lacks challenge 11"), HasSubstr("--trim")));
  EXPECT_EQ(outcome(differing, {.trim = true}), "01 | a: 0 | b: 1");

  const std::string recurring = "challenge,response\n00,1\n01,0\n11,0\n00,0\n";
  EXPECT_THAT(outcome(recurring), HasSubstr("--repeats challenges"));
  EXPECT_EQ(outcome(recurring, {.repeats_are_challenges = true}), "00 01 11 00 | f: 1 0 0 0");
  EXPECT_EQ(outcome(recurring, {.trim = true}), "00 01 11 | f: 1 0 0");

  const std::string delays = "board,delay,challenge,response\na,1,0,1\na,2,0,0\nb,2,0,1\n";
  EXPECT_THAT(outcome(delays), HasSubstr("'b' has nothing at delay 1"));
  EXPECT_EQ(outcome(delays, {.trim = true}), "0 | a: 0 | b: 1");
}

}  // namespace
}  // namespace pufstation::exchange
