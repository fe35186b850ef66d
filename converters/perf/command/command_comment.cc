#include "converters/perf/command/command_comment.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace profconv {
namespace {

constexpr absl::string_view kKey = "command: ";
constexpr absl::string_view kGooglesKey = "perf-command:";
// Followed by a comment whose arguments the user asked for. Viewers hide what starts with '#'.
constexpr absl::string_view kKeptMark = "#kept ";

// An option that is missing here only has its value taken for the program.
constexpr absl::string_view kLongOptionsWithValue[] = {"affinity",
                                                       "branch-filter",
                                                       "call-graph",
                                                       "cgroup",
                                                       "clang-opt",
                                                       "clang-path",
                                                       "clockid",
                                                       "control",
                                                       "count",
                                                       "cpu",
                                                       "delay",
                                                       "event",
                                                       "filter",
                                                       "freq",
                                                       "max-size",
                                                       "mmap-flush",
                                                       "mmap-pages",
                                                       "num-thread-synthesize",
                                                       "off-cpu-thresh",
                                                       "output",
                                                       "pfm-events",
                                                       "pid",
                                                       "proc-map-timeout",
                                                       "realtime",
                                                       "setup-filter",
                                                       "switch-max-files",
                                                       "synth",
                                                       "switch-output-event",
                                                       "tid",
                                                       "uid",
                                                       "vmlinux"};
constexpr absl::string_view kLettersWithValue = "cCDeFGjkmoprtu";
constexpr absl::string_view kLettersWithOptionalValue = "ISz";
// The tools that wrap perf record, such as perf mem, give the other letters meanings of their own.
constexpr absl::string_view kLettersWithValueInAnyTool = "eFo";

bool IsOption(absl::string_view word) { return absl::StartsWith(word, "-") && word != "--"; }

bool TakesNextWord(absl::string_view option, bool is_plain_record) {
  if (absl::ConsumePrefix(&option, "--")) {
    return absl::c_linear_search(kLongOptionsWithValue, option);
  }
  // Letters may be joined, as in -gF 99. What follows one that has a value is that value.
  const size_t first = std::min(option.find_first_of(kLettersWithValue),
                                option.find_first_of(kLettersWithOptionalValue));
  return first == option.size() - 1 &&
         absl::StrContains(is_plain_record ? kLettersWithValue : kLettersWithValueInAnyTool,
                           option.back());
}

// The words are: perf [OPTIONS] [TOOL [OPTIONS]] record [OPTIONS] [--] PROGRAM ARGUMENTS.
size_t CountWordsBeforeArguments(absl::Span<const std::string> words) {
  size_t at = 1;
  const auto is_at = [&](absl::string_view word) { return at < words.size() && words[at] == word; };
  const auto skip_options = [&](bool is_plain_record) {
    while (at < words.size() && IsOption(words[at])) {
      at += TakesNextWord(words[at], is_plain_record) ? 2 : 1;
    }
  };
  skip_options(false);
  const bool is_plain_record = is_at("record");
  ++at;
  skip_options(is_plain_record);
  if (!is_plain_record && is_at("record")) {
    ++at;
    skip_options(false);
  }
  if (is_at("--")) ++at;
  return std::min(at + 1, words.size());
}

std::vector<std::string> WordsOf(absl::string_view text) {
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

// Empty if the comment is no command, or has no arguments.
std::string WithoutArguments(absl::string_view comment) {
  const absl::string_view key = absl::StartsWith(comment, kKey) ? kKey : kGooglesKey;
  if (!absl::ConsumePrefix(&comment, key)) return "";
  const std::vector<std::string> words = WordsOf(comment);
  const size_t count = CountWordsBeforeArguments(words);
  if (count == words.size() || !absl::c_linear_search(words, "record")) return "";
  return absl::StrCat(key, absl::StrJoin(words.begin(), words.begin() + count, " "));
}

// Every id stays valid, so each erased string gives way to one that the table does not have.
void Erase(const absl::flat_hash_set<StringId>& erased, StringTable& strings) {
  StringTable kept;
  const size_t count = strings.size();
  size_t fillers = 0;
  for (StringId id = 1; id < count; ++id) {
    StringId source = id;
    while (erased.contains(id) && source < count) {
      source = strings.Intern(absl::StrCat("#", ++fillers));
    }
    kept.Intern(strings[source]);
  }
  strings = std::move(kept);
}

}  // namespace

void AddCommandComment(absl::Span<const std::string> words, bool keep_arguments, Profile& profile) {
  if (words.empty()) return;
  const size_t count = keep_arguments ? words.size() : CountWordsBeforeArguments(words);
  const std::string comment = absl::StrCat(kKey, absl::StrJoin(words.first(count), " "));
  profile.AddComment(comment);
  // A word with blanks in it can look like arguments too.
  if (!WithoutArguments(comment).empty()) profile.AddComment(absl::StrCat(kKeptMark, comment));
}

void AddCommandComment(absl::string_view command_line, bool keep_arguments, Profile& profile) {
  AddCommandComment(WordsOf(command_line), keep_arguments, profile);
}

void DropStoredArguments(Profile& profile) {
  absl::flat_hash_set<StringId> distinct(profile.comments.begin(), profile.comments.end());
  absl::flat_hash_set<absl::string_view> wanted;
  for (const StringId id : distinct) {
    absl::string_view comment = profile.strings[id];
    if (absl::ConsumePrefix(&comment, kKeptMark)) wanted.insert(comment);
  }
  absl::flat_hash_map<StringId, StringId> replacements;
  absl::flat_hash_set<StringId> erased;
  for (StringId& id : profile.comments) {
    if (distinct.erase(id) != 0 && !wanted.contains(profile.strings[id])) {
      const std::string shorter = WithoutArguments(profile.strings[id]);
      if (!shorter.empty()) replacements[id] = profile.strings.Intern(shorter);
    }
    if (const auto found = replacements.find(id); found != replacements.end()) {
      erased.insert(std::exchange(id, found->second));
    }
  }
  if (!erased.empty()) Erase(erased, profile.strings);
}

}  // namespace profconv
