#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "profile/filter.h"
#include "profile/named_builder.h"
#include "tests/support/profile_text.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct Frame {
  const char* name;
  const char* file = "";
  const char* binary = "";
};

// One sample, root first.
Profile ProfileOf(const std::vector<Frame>& frames) {
  NamedBuilder builder;
  builder.AddSampleType("samples", "count");
  StackId stack = kEmptyStack;
  for (const Frame& frame : frames) {
    const Location place = {*frame.binary == '\0' ? kNoMapping : builder.AddModule(frame.binary)};
    stack = builder.AddStack(stack, builder.AddFrame({frame.name, "", frame.file}, place));
  }
  builder.Add(stack, kNoLabels, {{0, 1}});
  return std::move(builder).Finish().value();
}

Profile With(bool FilterOptions::* step, Profile profile) {
  FilterOptions options;
  options.*step = true;
  Diagnostics silent;
  EXPECT_OK(FilterProfile(profile, silent, options));
  return profile;
}

// "name", or "name @file:line".
std::string OnlyFrame(const Profile& profile) {
  const Line line = profile.locations.lines(0)[0];
  const Function& function = profile.functions[line.function];
  std::string text(profile.strings[function.name]);
  if (function.file != 0) absl::StrAppend(&text, " @", profile.strings[function.file]);
  if (line.line != 0) absl::StrAppend(&text, ":", line.line);
  return text;
}

TEST(TidyNamesTest, TakesOutWhatVaries) {
  const std::pair<Frame, const char*> kCases[] = {
      {{"JS:*parse /a/app.js:10:3"}, "parse @/a/app.js:10"},
      {{"LazyCompile:~get size /my app/a.js:7"}, "get size @/my app/a.js:7"},
      {{"JS:^ file:///a/app.mjs:1:1"}, "(anonymous) @file:///a/app.mjs:1"},
      {{"JS:+'read node:internal/fs:3:9"}, "read @node:internal/fs:3"},
      {{"py::solve:/srv/job.py"}, "solve @/srv/job.py"},
      {{"solve (job.py:12)"}, "solve @job.py:12"},
      {{"block in each - /srv/a.rb:4"}, "block in each @/srv/a.rb:4"},
      {{"Job$$Lambda$14/0x0000000800c01a00.run"}, "Job$$Lambda.run"},
      {{"Job$$Lambda.0x00007f3a10003000.run"}, "Job$$Lambda.run"},
      {{"Job$$Lambda$7/1831932724.run"}, "Job$$Lambda.run"},
      {{"java.lang.invoke.LambdaForm$MH/0x0000000800c04400.invoke"},
       "java.lang.invoke.LambdaForm$MH.invoke"},
      {{"jdk.proxy2.$Proxy31.get"}, "jdk.proxy2.$Proxy.get"},
      {{"java/util/HashMap.get_[j]"}, "java/util/HashMap.get"},
      {{"parse.constprop.0.isra.0"}, "parse"},
      {{"parse.cold", "parse.c"}, "parse @parse.c"},
      {{"ns::f(int) [clone .part.3] [clone .cold]"}, "ns::f(int)"},
      {{"f.llvm.1234567890"}, "f"},
      {{"app::run::h0123456789abcdef"}, "app::run"},
      {{"main.cold", "main.go"}, "main.cold @main.go"},
  };
  for (const auto& [frame, want] : kCases) {
    const Profile once = With(&FilterOptions::tidy_names, ProfileOf({frame}));
    EXPECT_EQ(OnlyFrame(once), want);
    EXPECT_EQ(OnlyFrame(With(&FilterOptions::tidy_names, once)), want);
  }
}

TEST(TidyNamesTest, KeepsWhatTellsFunctionsApart) {
  for (const char* name : {"main.run.func1", "Job.lambda$main$0", "f()::{lambda()#2}::operator()",
                           "sha256", "Function::Call", "Script::Run(int)", "do_read_[k]", ".cold",
                           "operator* (int)", "[libc.so.6]", "0x0000000800c01a00"}) {
    EXPECT_EQ(OnlyFrame(With(&FilterOptions::tidy_names, ProfileOf({{name}}))), name);
  }
}

TEST(RenameTest, StepsApplyInOrderBeforeThoseOnFrames) {
  Profile profile = ProfileFromStacks({{"main;job_1", {1}}, {"main;job_22", {2}}, {"main", {4}}});
  FilterOptions options;
  options.rename = {{R"((\w+)_\d+)", R"(\1)"}, {"job", "task"}, {"^main$", ""}, {"tasc", "x"}};
  options.focus = {"^task$"};
  CollectedDiagnostics log;
  ASSERT_OK(FilterProfile(profile, log, options));
  EXPECT_EQ(StacksOf(profile), (Stacks{{"main;task", {3}}}));
  EXPECT_THAT(DumpProfile(profile), Not(HasSubstr("job")));
  EXPECT_THAT(log.notes(), ::testing::ElementsAre(HasSubstr("nearest name is \"task\"")));
}

bool IsOwn(const Frame& frame) {
  const Profile profile = With(&FilterOptions::own_code, ProfileOf({{"Caller"}, frame}));
  return profile.samples.stack(0).size() == 2;
}

TEST(OwnCodeTest, KnowsSystemsAndRuntimes) {
  const Frame kFrames[] = {
      {"inflate", "", "/usr/lib/x86_64-linux-gnu/libz.so.1"},
      {"sin", "", "/opt/conda/lib/libm.so.6"},
      {"schedule", "", "[kernel.kallsyms]_text"},
      {"RtlAllocateHeap", "", R"(C:\Windows\System32\ntdll.dll)"},
      {"std::sort", "", "/home/a/app"},
      {"void std::vector<int, std::allocator<int> >::push_back(int const&)"},
      {"operator()", "/usr/include/c++/12/bits/stl_algo.h"},
      {"operator new"},
      {"memcmp"},
      {"__memmove_avx_unaligned_erms"},
      {"memcpy@plt"},
      {"do_read_[k]"},
      {"[libc.so.6]"},
      {"runtime.gopark", "/opt/go/src/runtime/proc.go"},
      {"net/http.(*conn).serve"},
      {"io.discard.Write"},
      {"net.conn.Read.func1"},
      {"core::ptr::drop_in_place"},
      {"<alloc::vec::Vec<T> as core::ops::Drop>::drop"},
      {"serde::de::parse", "/home/a/.cargo/registry/src/serde/de.rs"},
      {"java.util.HashMap.get"},
      {"int java.lang.String.hashCode()"},
      {"Ljava/lang/String;::hashCode"},
      {"Builtin:ArrayMap"},
      {"JS:*read node:internal/fs:3:9"},
      {"render", "/srv/node_modules/react/index.js"},
      {"_PyEval_EvalFrameDefault"},
      {"loads", "/usr/lib/python3.11/json/__init__.py"},
      {"py::dot:/venv/lib/python3.11/site-packages/numpy/core.py"},
  };
  for (const Frame& frame : kFrames) EXPECT_FALSE(IsOwn(frame)) << frame.name;
}

TEST(OwnCodeTest, KnowsTheUsersCodeThatLooksLikeThem) {
  const Frame kFrames[] = {
      {"serve", "", "/usr/bin/app"},
      {"solve", "", "/usr/local/lib/libsolver.so"},
      {"Parse(std::string const&)"},
      {"std::string Name(int)"},
      {"Table<std::string>::Find"},
      {"core::Engine::Run", "engine.cc"},
      {"<app::Row as core::fmt::Display>::fmt", "src/row.rs"},
      {"free_list"},
      {"main.main", "/home/a/app/main.go"},
      {"log.Write", "/home/a/app/log/log.go"},
      {"example.com/app/runtime.Start"},
      {"io.shop.Cart.add"},
      {"net.shop.cart.Cart$Item.price"},
      {"io/shop/Cart.add"},
      {"JS:*free /srv/app.js:3:1"},
      {"free", "/srv/pool.py"},
      {"path.join", "/srv/app.js"},
  };
  for (const Frame& frame : kFrames) EXPECT_TRUE(IsOwn(frame)) << frame.name;
}

TEST(OwnCodeTest, ChargesTheNearestCallerAndLeavesOtherStacksWhole) {
  const Profile profile = ProfileFromStacks({{"_start;main;Tidy|std::sort;memcmp", {1}},
                                             {"main;std::sort|Less|std::get", {2}},
                                             {"start_thread;std::sort|std::swap", {4}}});
  EXPECT_EQ(
      StacksOf(With(&FilterOptions::own_code, profile)),
      (Stacks{{"main;Tidy", {1}}, {"main;Less", {2}}, {"start_thread;std::sort|std::swap", {4}}}));
}

TEST(AnonymizeTest, TakesFoldersOutOfPathsAndNames) {
  const std::pair<Frame, const char*> kCases[] = {
      {{"f", "/home/secret/a.cc"}, "f @a.cc"},
      {{"f", R"(C:\Users\secret\a.cc)"}, "f @a.cc"},
      {{"f", "https://secret.com/js/a.js?token=secret/x"}, "f @a.js"},
      {{"(lambda at /home/secret/b.cc:3:4)"}, "(lambda at b.cc:3:4)"},
      {{"JS:*parse /home/top secret/app.js:10:3"}, "JS:*parse app.js:10:3"},
      {{"JS:~ file:///home/secret/app.mjs:1:1"}, "JS:~ app.mjs:1:1"},
      {{"py::solve:/home/secret/job.py"}, "py::solve:job.py"},
      {{"solve (secret/job.py:12)"}, "solve (job.py:12)"},
      {{"net/http.(*conn).serve"}, "net/http.(*conn).serve"},
      {{"java/util/HashMap.get"}, "java/util/HashMap.get"},
      {{"Ratio::operator/"}, "Ratio::operator/"},
      {{"operator/(A, B)"}, "operator/(A, B)"},
  };
  for (const auto& [frame, want] : kCases) {
    EXPECT_EQ(OnlyFrame(With(&FilterOptions::anonymize, ProfileOf({frame}))), want);
  }
}

TEST(AnonymizeTest, NoStringTellsWhereItWasMade) {
  Profile profile = ProfileOf({{"f", "/secret/a.cc", "/secret/app"}});
  profile.mappings.emplace_back().file = profile.strings.Intern("/lib/unused-secret.so");
  profile.origin.host = "secret";
  profile.AddComment("host: secret");
  profile.AddComment("#rebased /secret/app");
  profile.doc_url = profile.strings.Intern("https://secret/");
  const ThreadId thread = profile.timeline.AddThread({1, 2, "ssh secret", "/secret/app"});
  profile.timeline.Add(5, 0, thread, {{0, 1}});
  profile = With(&FilterOptions::anonymize, profile);
  for (StringId id = 0; id < profile.strings.size(); ++id) {
    EXPECT_THAT(std::string(profile.strings[id]), Not(HasSubstr("secret")));
  }
  for (const Thread& each : profile.timeline.threads()) {
    EXPECT_THAT(each.name + each.process_name, Not(HasSubstr("secret")));
  }
  EXPECT_EQ(profile.origin.host, "");
  EXPECT_EQ(CommentsOf(profile), std::vector<std::string>{"#rebased app"});
  EXPECT_EQ(profile.timeline.events().size(), 1);
}

TEST(AnonymizeTest, GroupsStayApart) {
  const Profile profile = ProfileFromStacks({{"f {node=db.corp}", {1}},
                                             {"f {node=web.corp}", {2}},
                                             {"g {node=db.corp}", {3}},
                                             {"f {thread_comm=worker}", {4}},
                                             {"f {thread_comm=app --key}", {5}},
                                             {"f {bytes=64}", {6}}});
  EXPECT_EQ(StacksOf(With(&FilterOptions::anonymize, profile), kWithLabels),
            (Stacks{{"f {node=node-1}", {1}},
                    {"f {node=node-2}", {2}},
                    {"g {node=node-1}", {3}},
                    {"f {thread_comm=worker}", {4}},
                    {"f {thread_comm=thread_comm-1}", {5}},
                    {"f {bytes=64}", {6}}}));
}

}  // namespace
}  // namespace profconv
