#include "report/folded.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/containers/hash_index.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/sample_types.h"
#include "report/stacks.h"

namespace profconv {
namespace {

// A line is made of words: a name with the ";" or " " that follows it. They are numbered in the
// order of their text, so that lines can be sorted and combined before they are spelled out.
class Words {
 public:
  explicit Words(const StringTable& names) : first_of_root_(names.size()) {
    std::vector<std::string> words(2 * names.size());
    for (StringId id = 0; id < names.size(); ++id) {
      std::string name = Printable(names[id]);
      std::replace(name.begin(), name.end(), ';', ':');
      first_of_root_[id] = 2 * id;
      // Readers take "# " for a comment only at the very start of a line.
      if (name == "#" || absl::StartsWith(name, "# ")) {
        first_of_root_[id] = words.size();
        words.insert(words.end(), {" " + name + ";", " " + name + " "});
      }
      words[2 * size_t{id}] = name + ";";
      words[2 * size_t{id} + 1] = name + " ";
    }
    std::vector<uint32_t> order(words.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](uint32_t a, uint32_t b) { return words[a] < words[b]; });
    ranks_.resize(words.size());
    for (const uint32_t word : order) {
      if (sorted_.empty() || sorted_.back() != words[word]) {
        sorted_.push_back(std::move(words[word]));
      }
      ranks_[word] = sorted_.size() - 1;
    }
  }

  uint32_t Find(StringId name, bool is_root, bool is_leaf) const {
    return ranks_[(is_root ? first_of_root_[name] : 2 * name) + (is_leaf ? 1 : 0)];
  }
  size_t size() const { return sorted_.size(); }
  const std::string& operator[](uint32_t word) const { return sorted_[word]; }

 private:
  std::vector<uint32_t> first_of_root_;
  std::vector<uint32_t> ranks_;
  std::vector<std::string> sorted_;
};

// The lines as a tree of words, since most share nearly all of theirs with another. The first node
// stands before every line.
struct Node {
  uint32_t parent = 0;
  uint32_t word = 0;
  int64_t value = 0;  // Only a word that ends a line has one.
};

std::vector<Node> BuildTree(const Profile& profile, size_t sample_type, const StackTable& stacks,
                            const Words& words) {
  std::vector<Node> nodes(1);
  std::vector<uint32_t> last_child(1);  // The likeliest next node, which needs no hashing.
  HashIndex index;
  std::vector<FrameId> frames;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const int64_t value = profile.samples.value(sample, sample_type);
    if (value == 0) continue;
    stacks.Expand(sample, frames);
    uint32_t at = 0;
    for (size_t i = 0; i < frames.size(); ++i) {
      const uint32_t word =
          words.Find(stacks.frames()[frames[i]].name, i == 0, i + 1 == frames.size());
      uint32_t child = last_child[at];
      if (child == 0 || nodes[child].word != word) {
        child = index.FindOrAdd(
            HashWord(0, uint64_t{at} << 32 | word), nodes.size(),
            [&](uint32_t n) { return nodes[n].parent == at && nodes[n].word == word; });
        last_child[at] = child;
      }
      if (child == nodes.size()) {
        nodes.push_back({at, word});
        last_child.push_back(0);
      }
      at = child;
    }
    nodes[at].value = SaturatingAdd(nodes[at].value, value);
  }
  return nodes;
}

// flamegraph.pl takes "main;pool 2 40" for a difference from 2 to 40, and the format has no quotes.
void NoteSecondCounts(const std::vector<Node>& nodes, const Words& words,
                      Diagnostics& diagnostics) {
  std::vector<bool> ends_a_line(words.size());
  for (const Node& node : nodes) {
    if (node.value != 0) ends_a_line[node.word] = true;
  }
  for (uint32_t word = 0; word < words.size(); ++word) {
    if (!ends_a_line[word]) continue;
    const absl::string_view name = absl::StripSuffix(words[word], " ");
    const size_t blank = name.find_last_not_of("0123456789.");
    if (blank == absl::string_view::npos || name[blank] != ' ') continue;
    if (blank + 1 == name.size() || !absl::ascii_isdigit(name[blank + 1])) continue;
    return diagnostics.Note(
        absl::StrCat("flamegraph.pl takes the number that ends \"", name, "\" for a second count"));
  }
}

absl::Status Spell(const std::vector<Node>& nodes, const Words& words, Sink& sink) {
  // The children of node n are those from first[n] to first[n + 1].
  std::vector<uint32_t> first(nodes.size() + 1);
  for (size_t n = 1; n < nodes.size(); ++n) ++first[nodes[n].parent];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<uint32_t> children(nodes.size() - 1);
  for (uint32_t n = 1; n < nodes.size(); ++n) children[--first[nodes[n].parent]] = n;

  constexpr size_t kPieceSize = size_t{256} << 10;
  std::string piece;
  std::string line;
  std::vector<std::pair<uint32_t, size_t>> pending;  // A node, and how much of `line` precedes it.
  const auto add_children = [&](uint32_t n) {
    const auto begin = children.begin() + first[n];
    const auto end = children.begin() + first[n + 1];
    std::sort(begin, end, [&](uint32_t a, uint32_t b) { return nodes[a].word > nodes[b].word; });
    for (auto child = begin; child != end; ++child) pending.emplace_back(*child, line.size());
  };
  for (add_children(0); !pending.empty();) {
    const auto [n, size] = pending.back();
    pending.pop_back();
    line.resize(size);
    line += words[nodes[n].word];
    add_children(n);
    if (nodes[n].value != 0) absl::StrAppend(&piece, line, nodes[n].value, "\n");
    if (piece.size() < kPieceSize) continue;
    RETURN_IF_ERROR(sink.Write(piece));
    piece.clear();
  }
  return piece.empty() ? absl::OkStatus() : sink.Write(piece);
}

}  // namespace

absl::Status WriteFoldedStacks(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                               const FoldedOptions& options) {
  ASSIGN_OR_RETURN(const size_t sample_type, ChooseSampleType(profile, options.sample_type));
  WarnOfSaturation(profile, sample_type, diagnostics);
  const StackTable stacks(profile, diagnostics);
  const Words words(stacks.names());
  const std::vector<Node> nodes = BuildTree(profile, sample_type, stacks, words);
  NoteSecondCounts(nodes, words, diagnostics);
  return Spell(nodes, words, sink);
}

absl::StatusOr<std::string> FoldStacks(const Profile& profile, Diagnostics& diagnostics,
                                       const FoldedOptions& options) {
  StringSink sink;
  RETURN_IF_ERROR(WriteFoldedStacks(profile, sink, diagnostics, options));
  return sink.bytes();
}

}  // namespace profconv
