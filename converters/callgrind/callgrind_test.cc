#include "converters/callgrind/callgrind.h"

#include <string>

#include "gtest/gtest.h"
#include "tests/support/reader_cases.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

constexpr char kHead[] = "# callgrind format\nevents: Ir Dr\n";

TEST(CallgrindTest, DividesOwnCostsAmongCallers) {
  const std::string head = kHead;
  ExpectCases(
      ConvertCallgrind,
      {
          {"one call",
           head + "fn=main\n1 5 1\ncfn=f\ncalls=2 7\n2 30\nfn=f\n7 30\n",
           {{"main", {5, 1}}, {"main;f", {30, 0}}}},
          {"by what the calls cost",
           head + "fn=a\ncfn=f\ncalls=1 1\n1 10\nfn=b\ncfn=f\ncalls=9 1\n1 30\nfn=f\n1 40\n",
           {{"a;f", {10, 0}}, {"b;f", {30, 0}}}},
          {"compressed names",
           head + "fn=(1) main\ncfn=(2) f\ncalls=1 1\n1 3\nfn=(2)\n1 3\nfn=(1)\n+1 4\n",
           {{"main", {4, 0}}, {"main;f", {3, 0}}}},
          {"levels of recursion merge",
           head + "fn=f\n1 1\ncfn=f'2\ncalls=1 1\n1 2\nfn=f'2\n1 2\n",
           {{"f", {1, 0}}, {"f;f", {2, 0}}}},
          {"the function alone",
           head + "fn=a::f(int) const\n1 1\nfn=memcpy@@GLIBC_2.14\n1 2\n",
           {{"a::f", {1, 0}}, {"memcpy", {2, 0}}}},
          {"CRLF", "# callgrind format\r\nevents: Ir\r\nfn=f\r\n1 7\r\n", {{"f", {7}}}},
          {"another format", "Dear reader,\n", {}, "is not"},
      });
}

TEST(CallgrindTest, FollowsRelativeLines) {
  ExpectCases(ConvertCallgrind,
              {{"lines",
                std::string(kHead) + "fl=a.c\nfn=f\n10 1\n+2 2\n* 3\n-11 4\n",
                {{"f:10", {1, 0}}, {"f:12", {5, 0}}, {"f:1", {4, 0}}}}},
              kWithLines);
}

TEST(CallgrindTest, XdebugsTimeIsInNanoseconds) {
  ASSERT_OK_AND_ASSIGN(
      const Profile profile,
      ConvertBytes(
          ConvertCallgrind,
          "version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.7)\ncmd: a.php\npart: 1\npositions: "
          "line\n\nevents: Time_(10ns) Memory_(bytes)\n\nfl=(1) a.php\nfn=(1) {main}\n1 7 64\n\n"));
  EXPECT_EQ(SampleTypesOf(profile)[0], "Time/nanoseconds");
  EXPECT_EQ(StacksOf(profile), (Stacks{{"{main}", {70, 64}}}));
}

}  // namespace
}  // namespace profconv
