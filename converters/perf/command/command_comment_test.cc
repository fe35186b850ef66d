#include "converters/perf/command/command_comment.h"

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "gtest/gtest.h"

namespace profconv {
namespace {

std::string FirstComment(const Profile& profile) {
  return std::string(profile.strings[profile.comments.at(0)]);
}

TEST(CommandCommentTest, EndsWithTheProgram) {
  const struct {
    const char* what;
    const char* kept;
    const char* dropped;
  } kCases[] = {
      {"no options", "perf record ./app", " secret"},
      {"no program", "perf record -a -p 7", ""},
      {"values", "/bin/perf record -e cycles -F99 -o out --call-graph dwarf app", " -p secret"},
      {"two dashes", "perf record -g -- app", " -- secret"},
      {"joined letters", "perf record -agF 99 app", " secret"},
      {"a joined value that ends like an option", "perf record -ecycles:u app", " secret"},
      {"an optional value", "perf record -Isp -z app", " secret"},
      {"a value after =", "perf record --freq=99 app", " secret"},
      {"an unknown option's value", "perf record --newest 5", " app secret"},
      {"perf's own options", "perf --no-pager record -c 1 app", " secret"},
      {"a wrapper's letters", "perf mem record -u app", " secret"},
      {"a wrapper's options", "perf kvm --guest record -o out app", " secret"},
      {"an argument called record", "perf trace app", " record secret"},
      {"a launcher", "perf record env", " TOKEN=secret app"},
      {"only perf", "perf", ""},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    Profile profile;
    AddCommandComment(std::string(c.kept) + c.dropped, /*keep_arguments=*/false, profile);
    EXPECT_EQ(FirstComment(profile), std::string("command: ") + c.kept);
    EXPECT_EQ(profile.comments.size(), 1U);
  }
}

TEST(CommandCommentTest, WhatWasKeptOnPurposeOutlastsStorage) {
  Profile asked;
  AddCommandComment("perf record app secret", /*keep_arguments=*/true, asked);
  DropStoredArguments(asked);
  EXPECT_EQ(FirstComment(asked), "command: perf record app secret");

  Profile with_blanks;
  const std::vector<std::string> words = {"perf", "record", "my app", "secret"};
  AddCommandComment(words, /*keep_arguments=*/false, with_blanks);
  DropStoredArguments(with_blanks);
  EXPECT_EQ(FirstComment(with_blanks), "command: perf record my app");
}

TEST(CommandCommentTest, AStoredProfileLosesItsArgumentsAndNothingElse) {
  for (const std::string key : {"command: ", "perf-command:"}) {
    Profile profile;
    profile.AddComment(key + "perf record -g app --password=secret");
    profile.AddComment("command: another profiler's own words");
    const StringId like_a_filler = profile.strings.Intern("#1");
    DropStoredArguments(profile);
    EXPECT_EQ(FirstComment(profile), key + "perf record -g app");
    EXPECT_EQ(profile.strings[profile.comments[1]], "command: another profiler's own words");
    EXPECT_EQ(profile.strings[like_a_filler], "#1");
    for (StringId id = 0; id < profile.strings.size(); ++id) {
      EXPECT_FALSE(absl::StrContains(profile.strings[id], "secret"));
    }
  }
}

}  // namespace
}  // namespace profconv
