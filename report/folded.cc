#include "report/folded.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/run_table.h"
#include "profile/sample_types.h"
#include "report/stacks.h"

namespace profconv {
namespace {

// A line is made of words: a name with the ";" or " " that follows it. They are numbered in the
// order of their text, so that lines can be sorted and combined before they are spelled out.
class Words {
 public:
  explicit Words(const StringTable& names) : ranks_(2 * names.size()) {
    std::vector<std::string> words;
    words.reserve(ranks_.size());
    for (StringId id = 0; id < names.size(); ++id) {
      std::string name = Printable(names[id]);
      std::replace(name.begin(), name.end(), ';', ':');
      words.push_back(name + ";");
      words.push_back(name + " ");
    }
    std::vector<uint32_t> order(words.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](uint32_t a, uint32_t b) { return words[a] < words[b]; });
    for (const uint32_t word : order) {
      if (sorted_.empty() || sorted_.back() != words[word]) {
        sorted_.push_back(std::move(words[word]));
      }
      ranks_[word] = sorted_.size() - 1;
    }
  }

  uint32_t Find(StringId name, bool is_leaf) const { return ranks_[2 * name + (is_leaf ? 1 : 0)]; }
  const std::string& operator[](uint32_t word) const { return sorted_[word]; }

 private:
  std::vector<uint32_t> ranks_;
  std::vector<std::string> sorted_;
};

struct FoldedLine {
  absl::Span<const uint32_t> words;
  int64_t value;
};

// Leaves each stack once, in order.
void SortAndCombine(std::vector<FoldedLine>& lines) {
  std::sort(lines.begin(), lines.end(),
            [](const FoldedLine& a, const FoldedLine& b) { return a.words < b.words; });
  size_t kept = 0;
  for (const FoldedLine& line : lines) {
    if (kept > 0 && lines[kept - 1].words == line.words) {
      lines[kept - 1].value = SaturatingAdd(lines[kept - 1].value, line.value);
    } else {
      lines[kept++] = line;
    }
  }
  lines.resize(kept);
}

// flamegraph.pl takes "main;pool 2 40" for a difference from 2 to 40, and the format has no quotes.
void NoteSecondCounts(const std::vector<FoldedLine>& lines, const Words& words,
                      Diagnostics& diagnostics) {
  for (const FoldedLine& line : lines) {
    const absl::string_view name = absl::StripSuffix(words[line.words.back()], " ");
    const size_t blank = name.find_last_not_of("0123456789.");
    if (line.value == 0 || blank == absl::string_view::npos || name[blank] != ' ') continue;
    if (blank + 1 == name.size() || !absl::ascii_isdigit(name[blank + 1])) continue;
    return diagnostics.Note(absl::StrCat("flamegraph.pl takes the number that ends \"", name,
                                         "\" for a second count; pb2flame and speedscope do not"));
  }
}

std::string Spell(const std::vector<FoldedLine>& lines, const Words& words) {
  constexpr size_t kLongestValue = sizeof "-9223372036854775808";
  size_t size = 0;
  for (const FoldedLine& line : lines) {
    size += kLongestValue;
    for (const uint32_t word : line.words) size += words[word].size();
  }
  std::string text;
  text.reserve(size);
  for (const FoldedLine& line : lines) {
    if (line.value == 0) continue;
    for (const uint32_t word : line.words) text += words[word];
    absl::StrAppend(&text, line.value, "\n");
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> FoldStacks(const Profile& profile, Diagnostics& diagnostics,
                                       const FoldedOptions& options) {
  ASSIGN_OR_RETURN(const size_t sample_type, ChooseSampleType(profile, options.sample_type));
  WarnOfSaturation(profile, sample_type, diagnostics);
  const StackTable stacks(profile, diagnostics);
  const Words words(stacks.names());
  RunTable<uint32_t> storage;
  std::vector<FoldedLine> lines;
  std::vector<FrameId> frames;
  std::vector<uint32_t> line;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const int64_t value = profile.samples.value(sample, sample_type);
    if (value == 0) continue;
    stacks.Expand(sample, frames);
    line.resize(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      line[i] = words.Find(stacks.frames()[frames[i]].name, i + 1 == frames.size());
    }
    storage.Add(line);
    lines.push_back({storage[lines.size()], value});
  }
  SortAndCombine(lines);
  NoteSecondCounts(lines, words, diagnostics);
  return Spell(lines, words);
}

}  // namespace profconv
