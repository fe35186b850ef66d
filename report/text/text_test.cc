#include <string>
#include <utility>

#include "gtest/gtest.h"
#include "report/text/csv.h"
#include "report/text/markdown.h"
#include "report/text/table.h"
#include "report/text/values.h"

namespace profconv {
namespace {

using Pair = std::pair<const char*, const char*>;

TEST(CsvTest, AFieldStaysOneTextCell) {
  const Pair kCases[] = {
      {"f", "f"},
      {"=1+2", "'=1+2"},
      {" @x", "' @x"},
      {"-[A b]", "'-[A b]"},
      {"＝x", "'＝x"},
      {"-3", "-3"},
      {"a;=b", "\"a;=b\""},
      {R"(f<a,"b">)", R"("f<a,""b"">")"},
      {"a\x1b[2J\nb", R"(a\x1b[2J\x0ab)"},
  };
  for (const auto& [text, want] : kCases) EXPECT_EQ(CsvField(text), want);
}

TEST(MarkdownTest, ANameStaysOneCellOfCode) {
  const Pair kCases[] = {
      {"f<b>@a", "`f<b>@a`"},   {"operator||", R"(`operator\|\|`)"}, {R"(a\|b)", R"(`a\x5c\|b`)"},
      {"`a``", "``` `a`` ```"}, {"a\n# b", R"(`a\x0a# b`)"},
  };
  for (const auto& [text, want] : kCases) EXPECT_EQ(MarkdownCode(text), want);
  EXPECT_EQ(MarkdownText("[a](b) @c"), R"(\[a\](b) \@c)");
}

TEST(ValuesTest, TheUnitSuitsTheSize) {
  const struct {
    double value;
    const char* unit;
    const char* want;
  } kCases[] = {
      {999'999'999, "nanoseconds", "1.00s"},
      {999'990'000, "nanoseconds", "999.99ms"},
      {0x1p20 - 1, "bytes", "1.00MB"},
      {999'999, "count", "999999"},
      {-1500, "ms", "-1.50s"},
      {2.5, "joules", "2.50"},
      {0, "bytes", "0"},
  };
  for (const auto& c : kCases) EXPECT_EQ(ReadableValue(c.value, c.unit), c.want);
  EXPECT_EQ(ReadableOffset(0), "+0s");
  EXPECT_EQ(ReadableOffset(10'250'000'000), "+10.25s");
}

TEST(FitTest, CutsTheMiddleAtWholeCharacters) {
  const Pair kCases[] = {
      {"123456789", "123456789"}, {"1234567890", "123...890"},     {"éééééééééé", "ééé...ééé"},
      {"一二三四五", "一...五"},  {"a\xe2\x80\xae", R"(a\u202e)"},
  };
  for (const auto& [text, want] : kCases) EXPECT_EQ(Fit(text, 9), want);
}

std::string TableIn(const TextStyle& style) {
  std::string text;
  TextTable table({{"own", 4}, {"extra", 6, /*is_optional=*/true}}, "name", style, text);
  table.Row({"1", "2"}, "a_name_that_is_too_long_for_a_terminal", Tone::kHot);
  table.More(2);
  return text;
}

TEST(TextTableTest, SuitsItsPlace) {
  EXPECT_EQ(TableIn({}),
            " own  extra  name\n"
            "   1      2  a_name_that_is_too_long_for_a_terminal\n"
            "             ... and 2 more\n");
  EXPECT_EQ(TableIn({30, false, "see --all"}),
            " own  name\n"
            "   1  a_name_tha..._a_terminal\n"
            "    ... and 2 more (see --all)\n");
  EXPECT_EQ(TableIn({30, true}),
            "\x1b[1m own  name\x1b[0m\n"
            "\x1b[31m   1  \x1b[0ma_name_tha..._a_terminal\n"
            "      \x1b[2m... and 2 more\x1b[0m\n");
}

}  // namespace
}  // namespace profconv
