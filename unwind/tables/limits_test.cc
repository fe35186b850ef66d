// Tables that would run for ever, or take all memory.

#include <optional>
#include <string>

#include "gtest/gtest.h"
#include "unwind/tables/expression.h"
#include "unwind/tables/frame_table.h"

namespace profconv::unwind {
namespace {

using std::string_literals::operator""s;

TEST(LimitsTest, AnExpressionHasSoManySteps) {
  const auto run = [](const std::string& text) { return Evaluate(text, {}, {}, 7).value; };
  constexpr char kNothing = '\x96';
  EXPECT_EQ(run(std::string(250, kNothing)), 7);
  EXPECT_EQ(run(std::string(260, kNothing)), std::nullopt);
  EXPECT_EQ(run("\x2f\xfd\xff"), std::nullopt);  // Jumps to itself.
}

// Whether a function at 0x10 has a row after DW_CFA_remember_state, `count` times.
bool HasRowAfterRemembering(int count) {
  const auto entry = [](const std::string& body) {
    return std::string(1, static_cast<char>(body.size())) + "\0\0\0"s + body;
  };
  const std::string common = entry("\xff\xff\xff\xff\x01\0\x01\x78\x10\x0c\x07\x08"s);
  const std::string sixteen = "\x10\0\0\0\0\0\0\0"s;
  const std::string bytes =
      common + entry("\0\0\0\0"s + sixteen + sixteen + std::string(count, '\x0a'));
  const FrameTable table({bytes, {}, ByteOrder::kLittle, /*is_debug_frame=*/true});
  return table.Find(ElfAddress(0x10)).value().cfa.kind == Rule::Kind::kRegister;
}

TEST(LimitsTest, ATableRemembersSoManyRows) {
  EXPECT_TRUE(HasRowAfterRemembering(64));
  EXPECT_FALSE(HasRowAfterRemembering(65));
}

}  // namespace
}  // namespace profconv::unwind
