#include "converters/firefox/stacks.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "converters/named_code/named_code.h"
#include "profile/mapping_traits.h"
#include "re2/re2.h"

namespace profconv::firefox {
namespace {

// No image is larger, and the profiler's addresses are 32 bits.
constexpr uint64_t kImageSize = uint64_t{1} << 32;
// A deeper run of inlined frames goes on as a call, so that time stays linear.
constexpr size_t kMaxInlined = 256;

template <typename T>
T Cell(const std::vector<T>& column, int64_t row, T otherwise) {
  return static_cast<size_t>(row) < column.size() ? column[row] : otherwise;
}
int32_t Index(const Indices& column, int64_t row) { return Cell<int32_t>(column, row, kNone); }
int64_t Number(const Indices& column, int64_t row) { return std::max(0, Cell(column, row, 0)); }

absl::string_view Text(const std::vector<std::string>& strings, int64_t index) {
  return static_cast<size_t>(index) < strings.size() ? strings[index] : absl::string_view();
}

absl::Status CheckStack(size_t row, int64_t caller, int64_t frame, size_t frames) {
  if (caller < kNone || caller >= static_cast<int64_t>(row))
    return absl::InvalidArgumentError(
        absl::StrCat("the caller of stack ", row, " does not come before it"));
  if (static_cast<size_t>(frame) >= frames)
    return absl::InvalidArgumentError(
        absl::StrCat("stack ", row, " refers to frame ", frame, " of ", frames));
  return absl::OkStatus();
}

std::optional<uint64_t> ParseAddress(absl::string_view text) {
  uint64_t address = 0;
  if (!absl::StartsWith(text, "0x") || !absl::SimpleHexAtoi(text, &address)) return std::nullopt;
  return address;
}

}  // namespace

int32_t IndexOf(double cell) {
  if (std::isnan(cell)) return kNone;
  return cell >= kNone && cell < INT32_MAX ? static_cast<int32_t>(cell) : INT32_MAX;
}

// Its addresses count from the image's base.
MappingId StackMaker::MappingOf(const Library& library) {
  Profile& profile = builder_.profile();
  const StringId file = profile.strings.Intern(library.path.empty() ? library.name : library.path);
  const StringId build_id =
      profile.strings.Intern(BuildIdOfLibrary(library.code_id, library.breakpad_id));
  const auto [entry, is_new] = mappings_.try_emplace({file, build_id}, profile.mappings.size());
  if (is_new)
    profile.mappings.push_back(
        {RuntimeAddress(), RuntimeAddress(kImageSize), FileOffset(kImageRelative), file, build_id});
  return entry->second;
}

LocationId StackMaker::Add(const Frame& frame) {
  return builder_.AddFrames({&frame.named, frame.named.name.empty() ? 0U : 1U}, frame.place);
}

StackMaker::Frame StackMaker::ProcessedFrame(size_t row, const Tables& tables, const Tables& shared,
                                             const std::vector<Library>& libraries) {
  const std::vector<std::string>& strings =
      tables.strings.empty() ? shared.strings : tables.strings;
  const int32_t function = tables.frame_function[row];
  const int32_t file = tables.function_source.empty()
                           ? Index(tables.function_file, function)
                           : Index(shared.source_file, Index(tables.function_source, function));
  Frame frame = {{Text(strings, Index(tables.function_name, function)), "", Text(strings, file),
                  Number(tables.frame_line, row), Number(tables.frame_column, row),
                  Number(tables.function_line, function)}};
  const size_t library =
      tables.frame_library.empty()
          ? Index(tables.resource_library, Index(tables.function_resource, function))
          : Index(tables.frame_library, row);
  const int64_t address = Cell(tables.frame_address, row, kNone);
  const std::optional<uint64_t> as_address = ParseAddress(frame.named.name);
  if (library < libraries.size()) frame.place.mapping = MappingOf(libraries[library]);
  if (address >= 0) frame.place.address = RuntimeAddress(address);
  // Without an address of its own, the name is an absolute one, which no library can be asked
  // about.
  if (as_address && address < 0) frame.place = {kNoMapping, RuntimeAddress(*as_address)};
  if (as_address) frame.named = {};
  return frame;
}

absl::StatusOr<std::vector<StackId>> StackMaker::OfProcessed(
    const Tables& tables, const Tables& shared, const std::vector<Library>& libraries) {
  std::vector<Frame> frames;
  for (size_t row = 0; row < tables.frame_function.size(); ++row) {
    if (static_cast<size_t>(tables.frame_function[row]) >= tables.function_name.size()) {
      return absl::InvalidArgumentError(absl::StrCat("frame ", row, " refers to function ",
                                                     tables.frame_function[row], " of ",
                                                     tables.function_name.size()));
    }
    frames.push_back(ProcessedFrame(row, tables, shared, libraries));
  }
  std::vector<std::optional<LocationId>> alone(frames.size());
  std::vector<StackId> stacks;
  std::vector<int64_t> callers;
  std::vector<NamedFrame> inlined;
  for (size_t row = 0; row < tables.stack_frame.size(); ++row) {
    const int64_t offset = Cell(tables.stack_prefix_offset, row, 0);
    callers.push_back(offset != 0 ? static_cast<int64_t>(row) - offset
                                  : Index(tables.stack_prefix, row));
    RETURN_IF_ERROR(CheckStack(row, callers[row], tables.stack_frame[row], frames.size()));
    // An inlined frame shares one location with those that it is inlined into.
    const auto frame_at = [&](size_t at) -> const Frame& { return frames[tables.stack_frame[at]]; };
    size_t outer = row;
    inlined = {frame_at(row).named};
    while (Number(tables.frame_depth, tables.stack_frame[outer]) > 0 && callers[outer] != kNone &&
           inlined.size() < kMaxInlined && !frame_at(outer).named.name.empty() &&
           !frame_at(callers[outer]).named.name.empty()) {
      outer = callers[outer];
      inlined.push_back(frame_at(outer).named);
    }
    std::optional<LocationId>& known = alone[tables.stack_frame[row]];
    if (outer == row && !known) known = Add(frame_at(row));
    const LocationId location =
        outer == row ? *known : builder_.AddFrames(inlined, frame_at(row).place);
    stacks.push_back(builder_.AddStack(Cell(stacks, callers[outer], kEmptyStack), location));
  }
  return stacks;
}

StackMaker::Frame StackMaker::GeckoFrame(absl::string_view text,
                                         const std::vector<const Library*>& by_start) {
  static constexpr LazyRE2 kNative = {R"((.*) \(in ([^)]*)\)(?: \+ \d+| \((.*):(\d+)\))?)",
                                      RE2::Latin1};
  static constexpr LazyRE2 kScript = {R"((?:(.*?) \()?(.+?):(\d+)(?::\d+)?\)?(?:\[\d+\])?)",
                                      RE2::Latin1};
  Frame frame;
  if (const std::optional<uint64_t> address = ParseAddress(text)) {
    const auto after =
        std::upper_bound(by_start.begin(), by_start.end(), *address,
                         [](uint64_t at, const Library* library) { return at < library->start; });
    frame.place.address = RuntimeAddress(*address);
    if (after == by_start.begin() || *address >= after[-1]->end) return frame;
    frame.place = {MappingOf(*after[-1]),
                   RuntimeAddress(*address - after[-1]->start + after[-1]->offset)};
    return frame;
  }
  re2::StringPiece name;
  re2::StringPiece library;
  re2::StringPiece file;
  std::string line;
  const re2::StringPiece whole(text.data(), text.size());
  const auto view = [](re2::StringPiece piece) {
    return absl::string_view(piece.data(), piece.size());
  };
  if (RE2::FullMatch(whole, *kNative, &name, &library, &file, &line)) {
    frame.place.mapping = AddUnplacedModule(builder_, view(library));
  } else if (RE2::FullMatch(whole, *kScript, &name, &file, &line) &&
             (!name.empty() || absl::StrContains(view(file), "://"))) {
    if (name.empty()) name = "(root scope)";
  } else {
    return {{text}};
  }
  frame.named = {view(name), text, view(file)};
  if (!absl::SimpleAtoi(line, &frame.named.start_line)) frame.named.start_line = 0;
  return frame;
}

absl::StatusOr<std::vector<StackId>> StackMaker::OfGecko(const Tables& tables,
                                                         const std::vector<Library>& libraries) {
  std::vector<const Library*> by_start;
  by_start.reserve(libraries.size());
  for (const Library& library : libraries) by_start.push_back(&library);
  std::stable_sort(by_start.begin(), by_start.end(),
                   [](const Library* a, const Library* b) { return a->start < b->start; });
  struct Uses {
    LocationId as_leaf;
    LocationId as_caller;
  };
  std::vector<Uses> frames;
  const std::vector<double> lines = tables.frame_rows.Column("line");
  for (const double location : tables.frame_rows.Column("location")) {
    Frame frame = GeckoFrame(Text(tables.strings, IndexOf(location)), by_start);
    frame.named.line = std::max(0, IndexOf(Cell(lines, frames.size(), 0.0)));
    Uses& uses = frames.emplace_back(Uses{Add(frame), 0});
    // A caller's address is the one to return to.
    if (frame.place.address != RuntimeAddress())
      frame.place.address = RuntimeAddress(frame.place.address.value() - 1);
    uses.as_caller = Add(frame);
  }
  const std::vector<double> prefixes = tables.stack_rows.Column("prefix");
  std::vector<StackId> stacks;
  std::vector<StackId> callers;
  for (const double cell : tables.stack_rows.Column("frame")) {
    const int32_t prefix = IndexOf(Cell<double>(prefixes, stacks.size(), NAN));
    RETURN_IF_ERROR(CheckStack(stacks.size(), prefix, IndexOf(cell), frames.size()));
    const StackId caller = Cell(callers, prefix, kEmptyStack);
    stacks.push_back(builder_.AddStack(caller, frames[IndexOf(cell)].as_leaf));
    callers.push_back(builder_.AddStack(caller, frames[IndexOf(cell)].as_caller));
  }
  return stacks;
}

}  // namespace profconv::firefox
