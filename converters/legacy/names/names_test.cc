#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "converters/legacy/legacy.h"
#include "converters/legacy/reasons.h"
#include "converters/legacy/testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "re2/re2.h"
#include "tests/stacks/conversion.h"
#include "tests/support/profile_text.h"

namespace profconv::legacy {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kHeap[] = "heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x11 0x21\n";

std::string Dump(absl::string_view symbols, absl::string_view body,
                 absl::string_view marker = "--- profile\n") {
  return absl::StrCat("--- symbol\nbinary=/none/app\n", symbols, "---\n", marker, body);
}

TEST(LegacyNamesTest, GivesFramesTheNamesThatTheFileHolds) {
  const struct {
    const char* what;
    std::string text;
    Stacks want;
  } kCases[] = {
      {"Go's comments and labels",
       "goroutine profile: total 6\n3 @ 0x101 0x201 0x301 0x901\n"
       "# labels: {\"job\":\"a \\\"b\\\"\\x09c\\u00e9\", \"none\":\"\"}\n"
       "#\t0x200\tmain.(*T[...]).walk+0x20\t\tC:/my "
       "src/walk.go:12\n#\t0x300\tmain.main+0x5\tm.go:7\n\n"
       "2 @ 0x301 0x401\n#       0x300   main.main+0x5   m.go:7\n#\t0x400\n\n1 @ 0x201 0x301\n",
       {{"runtime.goexit;main.main:7;main.(*T[...]).walk:12;0x100 {job=a \"b\"\tc\u00e9}", {3}},
        {"0x400;main.main:7", {2}},
        {"main.main:7;main.(*T[...]).walk:12", {1}}}},
      {"old Go repeats the return address of an inlined call",
       "goroutine profile: total 1\n1 @ 0x11 0x21\n#\t0x11\tinner+0x1\ta.go:1\n"
       "#\t0x11\touter+0x1\ta.go:5\n#\t0x21\tmain+0x1\ta.go:9\n",
       {{"main:9;outer:5|inner:1", {1}}}},
      {"goexit is the root of most stacks",
       "a profile: total 3\n1 @ 0x2 0x9\n#\t0x1\tf+0x1\ta.go:1\n1 @ 0x3 "
       "0xa\n#\t0x2\tg+0x1\ta.go:1\n"
       "1 @ 0x4 0xa\n#\t0x3\th+0x1\ta.go:1\n",
       {{"0x8;f:1", {1}}, {"runtime.goexit;g:1", {1}}, {"runtime.goexit;h:1", {1}}}},
      {"and is never called",
       "a profile: total 2\n1 @ 0x2 0x9\n#\t0x1\tf+0x1\ta.go:1\n1 @ 0x3 0x9 "
       "0xa\n#\t0x2\tg+0x1\ta.go:1\n",
       {{"0x8;f:1", {1}}, {"0x9;0x8;g:1", {1}}}},
      {"a local dump's addresses are final",
       Dump("0x10 leaf\n0x1f wrong\n0x20 main<0000000000001070>--inlined(int)\n",
            CpuRecords({5, 2, 0x10, 0x20}, 1)),
       {{"main|inlined;leaf", {5}}}},
      {"a fetched one's leaf may be listed one lower",
       Dump("0x40100f leaf\n0x401020 caller\n", CpuProfile({2, 2, 0x401010, 0x401021})),
       {{"caller;leaf", {2, 20'000'000}}}},
      {"threadz",
       "--- Thread 7f (name: a/1) stack: ---\n PC: 0x10: Wait<0x99>(int)\n 0x21: main\n 0x31",
       {{"0x30;main;Wait", {1}}}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    EXPECT_EQ(StacksOf(ConvertWhole(c.text), {true, true}), c.want);
  }
}

TEST(LegacyNamesTest, ADumpsBodyIsKnownByItsOwnHeader) {
  for (const char* body : {kHeap, "heap_v2/1\nt*: 1: 8 [0: 0]\n@ 0x11 0x21\nt*: 1: 8 [0: 0]\n",
                           "--- contention:\ncycles/second=1000000000\n8 1 @ 0x11 0x21\n"}) {
    for (const char* marker : {"--- profile\n", "--- heap\n", "--- growth\n", ""}) {
      EXPECT_EQ(StacksOf(ConvertWhole(Dump("0x11 leaf\n0x20 caller\n", body, marker))),
                (Stacks{{"caller;leaf", {1, 8}}}));
    }
  }
  EXPECT_THAT(ConvertText(ConvertLegacy, Dump("0x10 f\n", "")).problems(),
              HasSubstr("no profile follows"));
}

TEST(LegacyNamesTest, ALocalDumpHasTheTypeThatItIsGiven) {
  const std::string text = Dump("0x10 f\n", CpuRecords({5, 1, 0x10}, 1));
  EXPECT_EQ(ConvertText(ConvertLegacy, text).reason, kRawDumpUnit);
  LegacyOptions options;
  options.type = {"inuse_space", "bytes"};
  const Converted got = ConvertText(ConvertLegacy, text, options);
  EXPECT_THAT(SampleTypesOf(got.profile), ElementsAre("inuse_space/bytes"));
  EXPECT_EQ(got.notes, "");
}

TEST(LegacyNamesTest, ADumpsNamesReadAsTheDemanglerWouldGiveThem) {
  const struct {
    const char* printed;
    const char* want;
  } kCases[] = {
      {"a::It::operator--()<0000000000001180>--b(int)", "a::It::operator--|b"},
      {"a::It::operator----b", "a::It::operator--|b"},
      {"a::It::operator---b", "a::It::operator-|b"},
      {"my_operator--b", "my_operator|b"},
      {"decltype (--{parm#1}) f<int>(int)", "f"},
      {"std::map<int, long>::at(int const&) const", "std::map::at"},
      {"unsigned long* (anonymous namespace)::f<((1)>(2))>(int)", "(anonymous namespace)::f"},
      {"std::ostream& std::operator<< <char>(std::ostream&, char)", "std::operator<<"},
      {"void* operator new[]<A>(unsigned long)", "operator new[]"},
      {"a::B::operator unsigned int() const", "a::B::operator unsigned int"},
      {"f() const::{lambda(int)#1}::operator()(int) const", "f::{lambda(int)#1}::operator()"},
      {"a::name[abi:cxx11]() [clone .cold]", "a::name[abi:cxx11]"},
      {"S std::operator+<char, T<char> >(S&&)", "std::operator+"},
      {"non-virtual thunk to a::B::~B()", "non-virtual thunk to a::B::~B"},
      {"memcpy@@GLIBC_2.14<000a0a67>", "memcpy"},
      {"<alloc::Vec<T> as core::Drop>::drop", "<alloc::Vec<T> as core::Drop>::drop"},
      {"net/http.(*conn).serve", "net/http.(*conn).serve"},
      {"a::unbalanced<(", "a::unbalanced<("},
      {"??", "0x20"},
      {"0x0000000000000020", "0x20"},
  };
  for (const auto& c : kCases) {
    const Profile profile = ConvertWhole(Dump(absl::StrCat("0x20 ", c.printed, "\n"), kHeap));
    EXPECT_EQ(StacksOf(profile), (Stacks{{absl::StrCat(c.want, ";0x10"), {1, 8}}}));
    // pprof would take the brackets out of a name that equals its system name.
    for (const Function& f : profile.functions) EXPECT_NE(f.name, f.system_name) << c.printed;
  }
}

TEST(LegacyNamesTest, JavaFramesHaveNamesAndNoAddresses) {
  const Converted got = ConvertText(
      ConvertLegacy, Words({0, 3, 1, 1, 0, 1, 5, 0, 1, 2, 3, 9, 0, 1, 0}) +
                         "0x0 a.B.c (B.java:12)\n0x1 a.B.native (B.java:-2)\n0x2 JVM_Sleep "
                         "(/jdk/libjvm.so)\n0x3 generated stub/JIT\n0x5 unused\n");
  EXPECT_EQ(StacksOf(got.profile, kWithLines),
            (Stacks{{"0x0;STUB;JVM_Sleep;a.B.native;a.B.c:12", {1, 1000}}}));
  EXPECT_THAT(got.warnings, HasSubstr("lacks 1 frame"));
}

TEST(LegacyNamesTest, GosNamelessAllocatorGoesUnlessSomethingWillNameIt) {
  constexpr char kText[] =
      "heap profile: 1: 8 [1: 8] @ heap/2\n1: 8 [1: 8] @ 0x11 0x21 "
      "0x31\n#\t0x20\tmain.f+0x1\ta.go:1\n";
  EXPECT_EQ(StacksOf(ConvertWhole(kText)), (Stacks{{"runtime.goexit;main.f", {1, 8}}}));
  LegacyOptions options;
  options.drop_go_allocator = false;
  EXPECT_EQ(StacksOf(ConvertWhole(kText, options)),
            (Stacks{{"runtime.goexit;main.f;0x10", {1, 8}}}));
}

TEST(LegacyNamesTest, ViewersHideTheAllocatorAndNothingThatCallsTheProgram) {
  constexpr char kJemalloc[] = "heap_v2/1\n";
  constexpr char kTimer[] =
      "heap profile: 1: 8 [1: 8] @ heap/2\n1: 8 [1: 8] @ 0x11 0x21 0x31\n"
      "#\t0x10\tmain.f+0x1\ta.go:1\n#\t0x20\truntime.runOneTimer+0x1\ta.go:1\n#\t0x30\tmain.g+"
      "0x1\ta.go:1\n";
  const struct {
    const char* text;
    const char* name;
    bool is_hidden;
  } kCases[] = {
      {kJemalloc, "do_rallocx", true},      {kJemalloc, "do_rallocx.constprop.0", true},
      {kJemalloc, "_rjem_je_malloc", true}, {kJemalloc, "imalloc_body", true},
      {kJemalloc, "my_rallocx", false},     {kHeap, "runtime.mallocgc", true},
      {kHeap, "runtime.gopanic", false},    {kHeap, "runtime.Goexit", false},
      {kHeap, "runtime.runOneTimer", true}, {kTimer, "runtime.runOneTimer", false},
  };
  for (const auto& c : kCases) {
    const Profile profile = ConvertWhole(c.text);
    const auto matches = [&](StringId pattern) {
      return RE2::FullMatch(c.name, std::string(profile.strings[pattern]));
    };
    EXPECT_EQ(matches(profile.drop_frames) && !matches(profile.keep_frames), c.is_hidden) << c.name;
  }
}

}  // namespace
}  // namespace profconv::legacy
