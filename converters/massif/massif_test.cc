#include "converters/massif/massif.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/reader_cases.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

std::string Snapshot(int number, int bytes, const char* kind, const char* tree) {
  return absl::StrCat("#-----------\nsnapshot=", number, "\n#-----------\ntime=", number,
                      "\nmem_heap_B=", bytes,
                      "\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=", kind, "\n", tree);
}

std::string File() {
  return "desc: (none)\ncmd: ./app --key=secret\ntime_unit: i\n" + Snapshot(0, 0, "empty", "") +
         Snapshot(1, 8, "detailed",
                  "n1: 8 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n n0: 8 "
                  "0x1: early (a.c:1)\n") +
         Snapshot(2, 100, "peak",
                  "n2: 100 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n n2: "
                  "70 0x2: grow(int) (a.c:5)\n  n0: 40 0x3: main (a.c:9)\n  n0: 30 0x4: load "
                  "(a.c:20)\n n0: 30 0x5: main (a.c:10)\n");
}

TEST(MassifTest, GivesThePeak) {
  const Stacks peak = {{"main;grow", {40}}, {"load;grow", {30}}, {"main", {30}}};
  ExpectCases(
      ConvertMassif,
      {
          {"whole", File(), peak},
          {"CRLF", absl::StrReplaceAll(File(), {{"\n", "\r\n"}}), peak},
          {"cut in the peak", File().substr(0, File().size() - 40), {{"early", {8}}}, "cut"},
          {"another format", "Dear reader,\n", {}, "is not"},
      });
}

TEST(MassifTest, GivesAnotherSnapshotAndNoArguments) {
  ASSERT_OK_AND_ASSIGN(const Profile profile, ConvertBytes(ConvertMassif, File(), {0, false, 1}));
  EXPECT_EQ(StacksOf(profile, kWithLines), (Stacks{{"early:1", {8}}}));
  EXPECT_THAT(DumpProfile(profile), testing::Not(testing::HasSubstr("secret")));
  EXPECT_FALSE(ConvertBytes(ConvertMassif, File(), {0, false, 0}).ok());
}

}  // namespace
}  // namespace profconv
