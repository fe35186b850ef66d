#include "converters/stacks/dumps/samples.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"

namespace profconv::dumps {

Samples::Samples(const ReadOptions& options) : options_(options) {
  builder_.AddSampleType(options.type.name, options.type.unit);
}

void Samples::Add(const Stack& stack, int64_t count, absl::string_view series) {
  if (stack.is_damaged) return Skip(stack.line_number);
  const auto [type, is_new] = series_.try_emplace(series);
  if (is_new && series_.size() > 1) type->second = builder_.AddSampleType(series, "count");
  StackId id = kEmptyStack;
  for (auto frame = stack.frames.rbegin(); frame != stack.frames.rend(); ++frame) {
    id = builder_.AddStack(id, Locate(*frame));
  }
  const NamedLabel state = {"state", stack.state};
  const LabelSetId labels =
      builder_.AddLabels(stack.thread, {&state, stack.state.empty() ? 0u : 1u});
  const TypedValue value = {type->second, count};
  if (options_.timeline && stack.nanos) {
    builder_.AddAt(*stack.nanos, builder_.AddThread(stack.thread), id, labels, {value});
  } else {
    builder_.Add(id, labels, {value});
  }
}

void Samples::AddThread(std::optional<Stack>& stack) {
  if (!stack) return;
  if (stack->frames.empty() && !stack->is_damaged) {
    ++threads_without_frames_;
  } else {
    Add(*stack, 1);
  }
  stack.reset();
}

LocationId Samples::Locate(const Frame& frame) {
  Location place;
  if (!frame.module.empty()) {
    place.mapping = builder_.AddModule(frame.module);
    // No tool says where the file was loaded, so no symbolizer may name an address from it.
    builder_.profile().mappings[place.mapping].offset = FileOffset(kUnknownOffset);
  }
  if (frame.symbol.empty()) {
    place.address = RuntimeAddress(frame.address);
    return builder_.AddFrames({}, place);
  }
  const auto [name, is_new] = names_.try_emplace(frame.symbol);
  if (is_new) name->second = frame.is_native ? NativeName(frame.symbol) : frame.symbol;
  return builder_.AddFrame({name->second, frame.symbol, frame.file, frame.line}, place);
}

absl::StatusOr<Profile> Samples::Finish(absl::string_view input, Diagnostics& diagnostics) && {
  if (!skipped_.empty()) {
    const std::string message =
        skipped_.Message(input, "whole frames and, from a tracer, a whole number after them");
    if (empty()) return absl::InvalidArgumentError(message);
    diagnostics.Warning(message);
  }
  if (empty()) return BadInput(input, "has no thread with frames");
  if (threads_without_frames_ > 0) {
    diagnostics.Note(absl::StrCat(input, ": left out ", Count(threads_without_frames_, "thread"),
                                  " without frames"));
  }
  absl::StatusOr<Profile> profile = std::move(builder_).Finish();
  if (!profile.ok()) return BadInput(input, profile.status().message());
  return profile;
}

}  // namespace profconv::dumps
