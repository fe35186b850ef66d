// jemalloc's heap profile. Rows before the first stack are totals, and name the threads.
//
//   heap_v2/524288
//     t*: 3: 4096 [0: 0]
//     t0: 3: 4096 [0: 0] main
//   @ 0x7f07b74a2630 0x4011d6
//     t*: 1: 1024 [0: 0]
//     t0: 1: 1024 [0: 0]

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "converters/legacy/maps/memory_map.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/values.h"

namespace profconv::legacy {
namespace {

constexpr char kRowForm[] = "tTHREAD: COUNT: BYTES [COUNT: BYTES]";

struct Row {
  std::optional<int64_t> thread;  // Nothing for the sum of all.
  HeapFigures figures;
  absl::string_view thread_name;
};

std::optional<Row> ParseRow(absl::string_view line) {
  Scanner scanner(line);
  Row row;
  if (!scanner.Take("t") || !(scanner.Take("*") || scanner.Number(row.thread.emplace())) ||
      !scanner.Take(":") || !row.figures.Parse(scanner)) {
    return std::nullopt;
  }
  row.thread_name = scanner.Rest();
  return row;
}

// Some builds add rows about single objects and the size classes. They repeat counted bytes.
bool IsFragmentationRow(absl::string_view line) {
  return absl::StartsWith(line, "f:") || absl::StartsWith(line, "frag_util:");
}

class JemallocReader {
 public:
  JemallocReader(Conversion& conversion, int64_t rate) : conversion_(conversion), rate_(rate) {}

  // Reads up to the memory map.
  void Read() {
    Source& source = conversion_.source;
    for (absl::string_view line; source.Next(line);) {
      if (line[0] == '@') {
        StartStack(line);
      } else if (const std::optional<Row> row = ParseRow(line)) {
        Take(*row);
      } else if (StartsMemoryMap(line)) {
        source.Unread();
        break;
      } else if (line[0] != '#' && !IsFragmentationRow(line)) {
        source.Reject(kRowForm);
      }
    }
    EndStack();
    ChooseColumns({});
  }

 private:
  enum class State { kSummary, kNewStack, kAfterTotal, kNoStack };

  void StartStack(absl::string_view line) {
    EndStack();
    if (Scanner(line).Stack(addresses_) && addresses_.size() <= kMaxSharedDepth) {
      stack_ = conversion_.draft.Locate(addresses_, Addresses::kReturns);
      state_ = State::kNewStack;
    } else {
      conversion_.source.Reject(absl::StrCat("@ and up to ", kMaxSharedDepth, " addresses"));
      state_ = State::kNoStack;
    }
  }

  void EndStack() {
    if (total_) Add({std::nullopt, *total_});
    total_.reset();
  }

  void Take(const Row& row) {
    if (state_ == State::kNoStack) return;
    ChooseColumns(row.figures);
    if (state_ == State::kSummary) {
      if (row.thread) thread_names_[*row.thread] = std::string(row.thread_name);
    } else if (row.thread) {
      if (!conversion_.options.thread_labels) return;
      total_.reset();
      Add(row);
    } else if (state_ == State::kNewStack) {
      total_ = row.figures;
      state_ = State::kAfterTotal;
    } else {
      // The line that started its stack is lost, so these rows are not the last stack's.
      conversion_.source.Reject("@ ADDRESSES before it");
      state_ = State::kNoStack;
    }
  }

  // By the first row, which is the total of the whole profile.
  void ChooseColumns(const HeapFigures& totals) {
    if (columns_) return;
    AddHeapTypes(conversion_.profile, totals.has_allocations());
    columns_.emplace(conversion_.profile, rate_, totals.has_allocations());
  }

  void Add(const Row& row) {
    labels_.clear();
    const Values values = columns_->Convert(row.figures, labels_);
    if (row.thread) {
      conversion_.draft.AddThreadLabels(*row.thread, thread_names_[*row.thread], labels_);
    }
    conversion_.draft.AddSample(stack_, values, labels_);
  }

  Conversion& conversion_;
  const int64_t rate_;
  std::optional<HeapColumns> columns_;
  absl::flat_hash_map<int64_t, std::string> thread_names_;
  State state_ = State::kSummary;
  std::vector<uint64_t> addresses_;
  absl::Span<const LocationId> stack_;
  std::optional<HeapFigures> total_;  // Of the stack, unless its threads are added instead.
  std::vector<Label> labels_;
};

// Each stack starts in the profiler's own code. `drop_frames` hides that by name, but distributions
// strip the library, and all memory would seem to come from one nameless address.
void DropLibraryFrames(Profile& profile) {
  const std::vector<bool> is_inside = LocationsInLibraries(profile, {"libjemalloc"});
  if (std::find(is_inside.begin(), is_inside.end(), true) == is_inside.end()) return;
  EditStacks(profile, [&](std::vector<LocationId>& stack) {
    const auto caller =
        std::find_if(stack.begin(), stack.end(), [&](LocationId id) { return !is_inside[id]; });
    if (caller != stack.end()) stack.erase(stack.begin(), caller);
  });
}

}  // namespace

absl::Status ReadJemalloc(Conversion& conversion) {
  absl::string_view line;
  conversion.source.Next(line);
  Scanner header(line);
  int64_t rate = 0;
  if (!header.Take("heap_v2/") || !header.Number(rate) || !header.AtEnd()) {
    return conversion.source.Error("expected \"heap_v2/RATE\"");
  }
  conversion.draft.SetPeriod("space", "bytes", rate);
  SetDropFrames(conversion.profile, Sampler::kJemalloc);
  JemallocReader(conversion, rate).Read();
  ReadMemoryMap(conversion);
  if (conversion.profile.mappings.empty() && !conversion.is_raw_dump) {
    conversion.source.Note("it has no memory map; if it is from Linux, it was cut short");
  }
  DropLibraryFrames(conversion.profile);
  return absl::OkStatus();
}

}  // namespace profconv::legacy
