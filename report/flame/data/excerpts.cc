#include "report/flame/data/excerpts.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace profconv::flame {
namespace {

// As in page/view/listing.js.
constexpr int64_t kContext = 3;
constexpr int64_t kLongestGap = 40;

constexpr size_t kLongestLine = 1000;  // Minified code is one line.

struct FileUse {
  std::set<MappingId> mappings;
  std::set<std::pair<StringId, int64_t>> lines;  // Of each function.
};

// The file, unless some binary was built from another version of it.
std::vector<std::string> ReadIfAlwaysRight(StringId file, const FileUse& use,
                                           const FlameOptions& options) {
  std::vector<std::string> text;
  for (const MappingId mapping : use.mappings) {
    text = options.read_source(file, mapping);
    if (text.empty()) break;
  }
  return text;
}

// By line, from 1.
std::vector<bool> WantedLines(const FileUse& use, int64_t line_count) {
  std::vector<bool> is_wanted(line_count + 1);
  std::pair<StringId, int64_t> previous;
  for (const auto& [name, line] : use.lines) {
    if (line > line_count) continue;
    const bool is_near = previous.first == name && line - previous.second <= kLongestGap;
    const int64_t first = is_near ? previous.second : std::max<int64_t>(1, line - kContext);
    const int64_t last = std::min(line_count, line + kContext);
    std::fill(is_wanted.begin() + first, is_wanted.begin() + last + 1, true);
    previous = {name, line};
  }
  return is_wanted;
}

}  // namespace

std::vector<Excerpt> CollectExcerpts(const StackTable& stacks, const Calls& calls,
                                     const FlameOptions& options) {
  std::vector<Excerpt> excerpts;
  if (!options.read_source) return excerpts;
  absl::flat_hash_map<StringId, FileUse> uses;
  for (const FrameId id : calls.frames) {
    const StackFrame& frame = stacks.frames()[id];
    if (frame.file_id == 0 || frame.line <= 0) continue;
    FileUse& use = uses[frame.file_id];
    use.mappings.insert(frame.mapping);
    use.lines.emplace(frame.name, frame.line);
    if (frame.start_line > 0) use.lines.emplace(frame.name, frame.start_line);
  }
  for (size_t file = 0; file < calls.files.size(); ++file) {
    const FileUse& use = uses[calls.files[file]];
    const std::vector<std::string> text = ReadIfAlwaysRight(calls.files[file], use, options);
    const std::vector<bool> is_wanted = WantedLines(use, static_cast<int64_t>(text.size()));
    for (size_t line = 1; line < is_wanted.size(); ++line) {
      if (!is_wanted[line]) continue;
      if (!is_wanted[line - 1]) excerpts.push_back({file, line});
      excerpts.back().lines.push_back(text[line - 1].substr(0, kLongestLine));
    }
  }
  return excerpts;
}

}  // namespace profconv::flame
