#ifndef PROFCONV_SYMBOLIZE_ANSWERS_H_
#define PROFCONV_SYMBOLIZE_ANSWERS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/containers/hash_index.h"
#include "profile/profile.h"

namespace profconv {

// What a source knows of one frame. Only `system_name` is needed.
struct Frame {
  absl::string_view system_name;  // As the binary has it.
  absl::string_view name;         // For people. If empty, `system_name` is demangled.
  absl::string_view file;         // Of `line`.
  int64_t start_line = 0;
  int64_t line = 0;
  int64_t column = 0;
};

// The frames of a list of addresses. It copies the text, so that a source can close its files.
class Answers {
 public:
  // Sets the frames, innermost first, of the address at `index`. No frames change nothing.
  void Set(size_t index, absl::Span<const Frame> frames);
  void Set(size_t index, const Frame& frame) { Set(index, absl::MakeConstSpan(&frame, 1)); }

  bool Has(size_t index) const { return index < runs_.size() && runs_[index].size > 0; }
  bool HasAll(size_t count) const;  // The indices below `count`.

  // Each line's function is an argument for function().
  absl::Span<const Line> lines(size_t index) const;

  // Each distinct function once, without line and column. The views live until the next Set.
  size_t function_count() const { return functions_.size(); }
  Frame function(FunctionId id) const;

  // Replaces `frames` by those at `index`. The views live until the next Set.
  void Get(size_t index, std::vector<Frame>& frames) const;

 private:
  struct Run {
    size_t start = 0;
    size_t size = 0;
  };
  struct StoredFunction {
    uint32_t system_name;
    uint32_t name;
    uint32_t file;
    int64_t start_line;
  };

  FunctionId AddFunction(const Frame& frame);
  uint32_t AddText(absl::string_view text);
  absl::string_view text(uint32_t id) const {
    return {text_.data() + texts_[id].start, texts_[id].size};
  }

  std::string text_;
  std::vector<Run> texts_ = {Run{}};  // The first is the empty text.
  HashIndex text_index_;
  std::vector<StoredFunction> functions_;
  HashIndex function_index_;
  std::vector<Line> lines_;
  std::vector<Run> runs_;  // Of lines_, by address.
  Run previous_;           // The run that was set last.
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_ANSWERS_H_
