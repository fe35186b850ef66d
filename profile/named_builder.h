#ifndef PROFCONV_PROFILE_NAMED_BUILDER_H_
#define PROFCONV_PROFILE_NAMED_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/profile.h"

namespace profconv {

// Makes a profile of frames that have names already. A stack is a frame and its parent, which suits
// formats that are trees as well as those that list each stack. Equal things get equal ids, so
// memory grows with what is distinct; a reader that has ids of its own is faster if it maps them.
//
//   NamedBuilder builder;
//   builder.AddSampleType("samples", "count");
//   StackId stack = builder.AddStack(kEmptyStack, builder.AddFrame({"main"}));
//   stack = builder.AddStack(stack, builder.AddFrame({"parse", "", "parse.c", 12}));
//   builder.Add(stack, kNoLabels, {{0, 7}});
//   absl::StatusOr<Profile> profile = std::move(builder).Finish();
using StackId = uint32_t;
inline constexpr StackId kEmptyStack = 0;

struct NamedFrame {
  absl::string_view name;         // The function alone, without its module, offset, file or line.
  absl::string_view system_name;  // What the input said, if that differs.
  absl::string_view file;
  int64_t line = 0;
  int64_t column = 0;
  int64_t start_line = 0;  // Of the function.
};

// Has text or else a number.
struct NamedLabel {
  absl::string_view key;
  absl::string_view text;
  int64_t number = 0;
  absl::string_view unit;
};

class NamedBuilder {
 public:
  // Of all distinct stacks together. A small tree can hold far more.
  static constexpr size_t kMaxFrames = size_t{1} << 28;

  NamedBuilder();
  ~NamedBuilder();

  // For the fields that have no method here: the time, the period, comments and mappings.
  Profile& profile();

  // Gives its index. It may be called at any time. The first is the default.
  uint32_t AddSampleType(absl::string_view type, absl::string_view unit);

  // A mapping of which only the file is known. It holds every address, each as an offset.
  MappingId AddModule(absl::string_view file, absl::string_view build_id = "");

  LocationId AddFrame(const NamedFrame& frame, const Location& place = {});

  // Several functions at one place, innermost first: all but the last are inlined. With none, the
  // place is left for Symbolize to name.
  LocationId AddFrames(absl::Span<const NamedFrame> frames, const Location& place = {});

  // `frame`, called from `parent`.
  StackId AddStack(StackId parent, LocationId frame);

  LabelSetId AddLabels(absl::Span<const NamedLabel> labels);

  // The labels `pid`, `tid` and `thread_comm`, as far as the thread has them, and then `more`.
  LabelSetId AddLabels(const Thread& thread, absl::Span<const NamedLabel> more = {});

  ThreadId AddThread(const Thread& thread);

  // Adds to the sample that has this stack and these labels. Sums saturate.
  void Add(StackId stack, LabelSetId labels, absl::Span<const TypedValue> values);

  // The same, and an event in the timeline. Events may come in any order.
  void AddAt(int64_t time, ThreadId thread, StackId stack, LabelSetId labels,
             absl::Span<const TypedValue> values);

  // Fails if the stacks have more than kMaxFrames frames. The message names no input.
  absl::StatusOr<Profile> Finish() &&;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_NAMED_BUILDER_H_
