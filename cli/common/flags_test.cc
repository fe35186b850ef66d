#include "cli/common/flags.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "tests/support/status_matchers.h"

namespace profconv::cli {
namespace {

using ::testing::ElementsAre;

// What a command line sets, or its error.
std::string Parse(absl::string_view line) {
  bool force = false;
  std::string output;
  std::vector<std::string> focus;
  int threads = 0;
  char style = 's';
  Flags flags;
  flags.Add("-f, --force", "", &force);
  flags.Add("-o, --output=PATH", "", &output);
  flags.Add("--focus=NAME", "", &focus);
  flags.Add("--threads=N", "", &threads);
  flags.AddChoice("--style=WORD", "", &style, {{"short", 's'}, {"full", 'f'}});

  std::vector<std::string> words =
      absl::StrSplit(absl::StrCat("program ", line), ' ', absl::SkipEmpty());
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  const auto arguments = flags.Parse(static_cast<int>(words.size()), argv.data());
  if (!arguments.ok()) return std::string(arguments.status().message());

  std::vector<std::string> set;
  if (force) set.emplace_back("force");
  if (!output.empty()) set.push_back("output:" + output);
  for (const std::string& name : focus) set.push_back("focus:" + name);
  if (threads != 0) set.push_back(absl::StrCat("threads:", threads));
  if (style == 'f') set.emplace_back("full");
  for (const std::string& argument : *arguments) set.push_back("<" + argument + ">");
  return absl::StrJoin(set, " ");
}

TEST(FlagsTest, ReadsCommandLinesInGnuStyle) {
  const std::pair<const char*, const char*> kCases[] = {
      {"", ""},
      {"-f -o x", "force output:x"},
      {"-fox", "force output:x"},
      {"--output=a=b", "output:a=b"},
      {"--output x --output y", "output:y"},
      {"-o -f", "output:-f"},
      {"-o -focus", "output:-focus"},
      {"--focus=a --focus= --focus b", "focus:a focus: focus:b"},
      {"a --threads=3 - --style=full b", "threads:3 full <a> <-> <b>"},
      {"a -- -f --nonsense", "<a> <-f> <--nonsense>"},
  };
  for (const auto& [line, want] : kCases) EXPECT_EQ(Parse(line), want) << line;
}

TEST(FlagsTest, SaysWhatIsWrong) {
  const std::pair<const char*, const char*> kCases[] = {
      {"a --nonsense=1", "unknown flag --nonsense=1"},
      {"-z", "unknown flag -z"},
      {"-fz", "unknown flag -fz"},
      {"--out=x", "unknown flag --out=x"},
      {"--fo", "unknown flag --fo"},
      {"-focus=main", "-focus=main needs two dashes: --focus=main"},
      {"-threads 2", "-threads needs two dashes: --threads"},
      {"-f -o", "-o needs a value"},
      {"--threads", "--threads needs a value"},
      {"--force=yes", "--force=yes: this flag takes no value"},
      {"--threads=-1", "--threads=-1: expected a whole number from 0 up"},
      {"--threads=2x", "--threads=2x: expected a whole number from 0 up"},
      {"--style=long", "--style=long: expected one of short, full"},
  };
  for (const auto& [line, want] : kCases) EXPECT_EQ(Parse(line), want) << line;
}

TEST(FlagsTest, HelpIsInSectionsAndWrapped) {
  bool unused = false;
  const std::string word(40, 'w');
  Flags flags;
  flags.Add("-a, --all", word + " " + word, &unused);
  flags.Section("More");
  flags.Add("--a-flag-with-a-very-long-name", "below", &unused);
  const std::string indent(26, ' ');
  EXPECT_EQ(flags.Help(), "\nOptions:\n  -a, --all               " + word + "\n" + indent + word +
                              "\n\nMore:\n  --a-flag-with-a-very-long-name\n" + indent + "below\n");
}

TEST(FlagsTest, SplitsAList) {
  EXPECT_THAT(SplitList(" pid, tid,, "), ElementsAre("pid", "tid"));
  EXPECT_THAT(SplitList(""), ElementsAre());
}

}  // namespace
}  // namespace profconv::cli
