#include "converters/named_code/named_code.h"

#include <string>
#include <vector>

#include "converters/named_code/lines.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/profile_text.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;

TEST(NamedCodeTest, LeavesTheFunctionAlone) {
  const struct {
    const char* symbol;
    const char* want;
  } kCases[] = {
      {"memcpy@@GLIBC_2.14", "memcpy"},
      {"fopen@GLIBC_2.2.5", "fopen"},
      {"puts@plt", "puts@plt"},
      {"a::f<int>(int) const", "a::f"},
      {"std::f(int)@@GLIBCXX_3.4", "std::f"},
      {"_ZN1a1fEi", "a::f"},
      {"(below main)", "(below main)"},
      {"net.(*Conn).Read", "net.(*Conn).Read"},
  };
  for (const auto& c : kCases) EXPECT_EQ(FunctionAlone(c.symbol), c.want);
}

TEST(NamedCodeTest, KeepsNoArguments) {
  Profile profile;
  NameProgram(profile, "  ./shop --password=secret", /*keep_arguments=*/false);
  NameProgram(profile, " ", /*keep_arguments=*/false);
  NameProgram(profile, "./shop --asked-for", /*keep_arguments=*/true);
  EXPECT_THAT(CommentsOf(profile), ElementsAre("command: ./shop", "command: ./shop --asked-for"));
}

TEST(NamedCodeTest, PutsTheProgramFirst) {
  for (const char* program : {"/opt/shop", "run.sh"}) {
    NamedBuilder builder;
    builder.AddFrame({"puts"}, {AddUnplacedModule(builder, "/lib/libc.so.6")});
    builder.AddFrame({"main"}, {AddUnplacedModule(builder, "/opt/shop")});
    Profile profile = *FinishProfile(builder, "in");
    NameProgram(profile, program, /*keep_arguments=*/false);
    const auto file = [&](MappingId id) { return profile.strings[profile.mappings[id].file]; };
    EXPECT_EQ(file(0), program);
    EXPECT_EQ(file(profile.locations[0].mapping), "/lib/libc.so.6");
    EXPECT_EQ(file(profile.locations[1].mapping), "/opt/shop");
  }
}

TEST(LinesTest, GivesTheLinesOfATextAsPeopleSaveIt) {
  const std::string longer_than_a_block(300'000, 'x');
  Input input = Input::FromBytes(
      " a b\t\r\n\n\xef\xbb\xbf"
      "c\n" +
          longer_than_a_block + "\nlast",
      "in");
  Lines lines(input);
  std::vector<std::string> got;
  for (absl::string_view line; lines.Next(line);) {
    got.emplace_back(line);
    EXPECT_EQ(lines.has_line_end(), line != "last");
  }
  EXPECT_THAT(got, ElementsAre("a b", "c", longer_than_a_block, "last"));
  EXPECT_EQ(lines.Error("is odd").message(), "in:5: is odd");
}

TEST(LinesTest, RefusesALineWithoutEnd) {
  Input input = Input::FromBytes("a\n" + std::string(17 << 20, 'x'), "in");
  Lines lines(input);
  absl::string_view line;
  EXPECT_TRUE(lines.Next(line));
  EXPECT_FALSE(lines.Next(line));
  EXPECT_EQ(lines.status().message(), "in:2: the line is longer than the limit of 16 MiB");
}

}  // namespace
}  // namespace profconv
