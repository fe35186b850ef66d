#include "converters/stacks/dumps/dumps.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/reason.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/stacks/conversion.h"
#include "tests/support/profile_text.h"

namespace profconv {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Case {
  const char* what;
  const char* text;
  Stacks want;
};

const std::vector<Case>& Cases() {
  static const auto& cases = *new std::vector<Case>{
      {"bpftrace, with the kernel's stack and the program's",
       "Attaching 1 probe...\n^C\n\n@[\n    vfs_read+142\n    do_syscall_64+9\n,\n    read+18\n"
       "    main+45\n, shop]: 3\n@[, , idle]: 2\n",
       {{"main;read;do_syscall_64;vfs_read {thread_comm=shop}", {3}},
        {" {thread_comm=idle}", {2}}}},
      {"bpftrace, with the program's stack first",
       "@[\n    read+18\n    0x401000\n,\n    vfs_read+1\n    entry_SYSCALL_64+9\n]: 3\n",
       {{"0x401000;read;entry_SYSCALL_64;vfs_read", {3}}}},
      {"bpftrace, in perf's style",
       "@[\n\t7f12a0001234 read+18 (/lib/libc.so.6)\n\t401196 a::f(int)+4 (/bin/shop)\n]: 1\n",
       {{"a::f;read", {1}}}},
      {"bpftrace's maps do not add up",
       "@calls[\n    f+1\n]: 2\n@bytes[\n    f+1\n]: 64\n@other[shop]: 9\n",
       {{"f", {2, 64}}}},
      {"bcc's profile",
       "Sampling at 49 Hertz of all threads by user + kernel stack... Hit Ctrl-C to end.\n\n"
       "    vfs_read\n    --\n    read\n    main\n    -                shop (41)\n        3\n\n"
       "    b'idle'\n    -                swapper/0 (0)\n        7\n",
       {{"main;read;vfs_read {pid=41 pid,thread_comm=shop}", {3}},
        {"idle {pid=0 pid,thread_comm=swapper/0}", {7}}}},
      {"bcc's stackcount",
       "Tracing 1 functions for \"f\"...\n  f\n  main\n    12\n\nDetaching...\n",
       {{"main;f", {12}}}},
      {"DTrace",
       "CPU     ID                    FUNCTION:NAME\n  0  64091                        "
       ":tick-60s\n\n"
       "              libc.so.1`read+0xa\n              shop`_ZN4shop4TakeEi+0x2d\n"
       "              0x4011\n                3\n",
       {{"0x4011;shop::Take;read", {3}}}},
      {"jstack",
       "2024-05-01 12:00:00\nFull thread dump OpenJDK 64-Bit Server VM:\n\n"
       "\"a \"b\"\" #1 prio=5 tid=0x00007f52f4011800 nid=0x10 waiting\n"
       "   java.lang.Thread.State: TIMED_WAITING (sleeping)\n"
       "\tat java.lang.Thread.sleep(java.base@17.0.2/Native Method)\n\t- locked <0x01> (a a.B)\n"
       "\tat Shop$$Lambda/0x0001.run(Unknown Source)\n\tat app//Shop.main(Shop.java:7)\n\n"
       "\"VM Thread\" tid=0x00007f52f4011900 nid=0x11 runnable\n\n"
       "Found one Java-level deadlock:\n\"a \"b\"\":\n\tat Shop.main(Shop.java:7)\n",
       {{"Shop.main:7;Shop$$Lambda/0x0001.run;java.lang.Thread.sleep "
         "{tid=16 tid,thread_comm=a \"b\",state=TIMED_WAITING}",
         {1}}}},
      {"jstack, in a log with an exception",
       "\"main\" nid=16\n\tat java.base/a.B.f(B.java:1)\njava.io.IOException: no\n\tat "
       "a.B.g(B.java:2)\n",
       {{"a.B.f:1 {tid=16 tid,thread_comm=main}", {1}}}},
      {"jstack -F",
       "Thread 9: (state = BLOCKED)\n - a.B.f(int) @bci=0, line=12 (Interpreted frame)\n",
       {{"a.B.f:12 {tid=9 tid,state=BLOCKED}", {1}}}},
      {"gdb",
       "#0  0x00007f1c2e0a1d1d in read () from /lib/libc.so.6\n\n"
       "Thread 2 (Thread 0x7f1c2d7fe700 (LWP 42) \"worker\"):\n"
       "#0  0x00007f1c2e0a1d1d in read () from /lib/libc.so.6\n#1  <signal handler called>\n"
       "#2  shop::Take<void (int)> (s=0x1 \") at x:1\",\n    count=2) at shop.cc:12\n"
       "        local = 3\n#3  0x0000000000401196 in ?? ()\n[Inferior 1 (process 41) detached]\n",
       {{"0x401196;shop::Take:12;<signal handler called>;read {tid=42 tid,thread_comm=worker}",
         {1}}}},
      {"gdb's bt, twice",
       "#0  f () at a.c:1\n#1  main () at a.c:5\n#0  f () at a.c:1\n#1  main () at a.c:5\n",
       {{"main:5;f:1", {2}}}},
      {"eu-stack",
       "PID 41 - process\nTID 42:\n#0  0x00007f1c2e0a1d1d     read@@GLIBC_2.2.5 - /lib/libc.so.6\n"
       "#1  0x0000000000401196 - 1 take - /bin/shop\n    /src/shop.c:12:3\n#2  "
       "0x0000000000401200\n",
       {{"0x401200;take:12;read {pid=41 pid,tid=42 tid}", {1}}}},
      {"coredumpctl",
       "Stack trace of thread 42:\n#0  0x0000000000401196 take (shop + 0x1196)\n"
       "#1  0x0000000000401200 n/a (shop + 0x1200)\n",
       {{"0x401200;take {tid=42 tid}", {1}}}},
      {"Go",
       "panic: no\n\ngoroutine 7 [chan receive, 2 minutes]:\nmain.(*Cart[...]).wait(0xc0, {0x1, "
       "0x2})\n"
       "\t/src/cart.go:12 +0x1d\n...9 frames elided...\nmain.run(...)\n\t/src/main.go:9\n"
       "created by main.main in goroutine 1\n\t/src/main.go:7 +0x25\nexit status 2\n",
       {{"main.run:9;[elided frames];main.(*Cart[...]).wait:12 {state=chan receive}", {1}}}},
  };
  return cases;
}

TEST(DumpsTest, ReadsEachToolsStacksHoweverTheyWereSaved) {
  for (const Case& c : Cases()) {
    SCOPED_TRACE(c.what);
    std::vector<std::string> texts = WaysOfSaving(c.text);
    texts.insert(texts.end(), {c.text, absl::StrCat("$ dump --pid 41\n", c.text)});
    for (const std::string& text : texts) {
      const Converted got = ConvertText(ConvertDumps, text);
      ASSERT_EQ(got.problems(), "") << text;
      ASSERT_EQ(StacksOf(got.profile, {true, true}), c.want) << text;
    }
  }
}

TEST(DumpsTest, GivesAProfileOrNamesTheInputAfterAnyDamage) {
  for (const Case& c : Cases()) {
    for (const std::string& text : WaysOfDamage(c.text)) {
      const Converted got = ConvertText(ConvertDumps, text);
      EXPECT_TRUE(got.status.ok() ? got.profile.samples.size() > 0
                                  : got.status.message().substr(0, 3) == "in:")
          << text;
    }
  }
}

TEST(DumpsTest, LeavesOutAStackThatIsCutShort) {
  for (const char* text :
       {"@[\n    f+1\n]: 1\n@[\n    g+1\n    ma", "  a`f+0x1\n    1\n\n  a`g+0x1\n  a`ma",
        "\"a\"\n\tat f.f(F.java)\n\"b\"\n\tat a.B.g(B.java:1)\n\tat a.B.ma",
        "#0  f () at a.c\n#1  f () at a.c\n#0  g () at a.c:1\n#1  0x0000000000401196 in ma",
        "TID 1:\n#0  0x0000000000401196 f\nTID 2:\n#0  0x0000000000401196 g\n#1  0x",
        "goroutine 1 [running]:\nf()\n\ta.go:1\n\ngoroutine 2 [running]:\ng()\n"}) {
    const Converted got = ConvertText(ConvertDumps, text);
    EXPECT_THAT(got.warnings, HasSubstr("left out 1 stack")) << text;
    EXPECT_EQ(got.profile.samples.size(), 1) << text;
  }
}

TEST(DumpsTest, KeepsTheModuleAndTheSymbolInTheirOwnFields) {
  const Profile profile = ConvertText(ConvertDumps, "  shop`_ZN4shop4TakeEi+0x2d\n    3\n").profile;
  ASSERT_EQ(profile.functions.size(), 1);
  EXPECT_EQ(profile.strings[profile.functions[0].system_name], "_ZN4shop4TakeEi");
  EXPECT_EQ(profile.strings[profile.mappings.at(0).file], "shop");
}

TEST(DumpsTest, TakesTheTypeFromTheOptionsAndTheTimesFromJstack) {
  ReadOptions options;
  options.timeline = true;
  options.type = {"threads", "count"};
  constexpr char kThread[] = "\"main\"\n\tat a.B.f(B.java:1)\n";
  const Profile profile =
      ConvertText(ConvertDumps,
                  absl::StrCat("2024-05-01 12:00:00\n", kThread, "2024-05-01 12:00:02\n", kThread),
                  options)
          .profile;
  EXPECT_THAT(SampleTypesOf(profile), ElementsAre("threads/count"));
  const std::vector<Timeline::Event>& events = profile.timeline.events();
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[1].time - events[0].time, 2'000'000'000);
}

TEST(DumpsTest, IsNoFallback) {
  for (const char* text : {"", "main;f 3\n", "Chapter\n1\n", "@[shop]: 3\n@[sh]: 4\n",
                           "#1 on the list\n", "java.io.IOException: no\n\tat a.B.g(B.java:2)\n"}) {
    EXPECT_TRUE(HasReason(ConvertText(ConvertDumps, text).status, kNotThisFormat)) << text;
  }
}

}  // namespace
}  // namespace profconv
