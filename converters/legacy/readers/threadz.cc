// A stack for each thread. The stack of its creator, where one is given, continues it.
//
//   --- threadz 1 ---
//   --- Thread 7f794ab90940 (name: main/14748) stack: ---
//     PC:  0x00bc8f1c: Wait(int)
//     0x0040be31: main
//         creator: 0xa45b96 0xa460b4

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "converters/legacy/maps/memory_map.h"
#include "converters/legacy/names/cpp_names.h"
#include "converters/legacy/names/drop_frames.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/scanner.h"

namespace profconv::legacy {
namespace {

class ThreadReader {
 public:
  explicit ThreadReader(Conversion& conversion) : conversion_(conversion) {}

  // Reads up to the memory map.
  void Read() {
    Source& source = conversion_.source;
    for (absl::string_view line; source.Next(line);) {
      if (IsMemoryMapHeading(line)) break;
      if (const std::optional<TextKind> kind = KindOfHeader(line);
          kind && kind != TextKind::kThreadz) {
        source.Reject("a thread");
      } else if (Scanner scanner(line); scanner.Take("---")) {
        EndThread();
        if (scanner.Take("Thread ")) StartThread(scanner.Rest());
      } else if (in_thread_) {
        ReadFrames(line);
      }
    }
    EndThread();
  }

 private:
  // "ID (name: NAME/TID) stack: ---".
  void StartThread(absl::string_view title) {
    in_thread_ = true;
    const size_t open = title.find("(name: ");
    const size_t slash = title.rfind('/');
    if (!conversion_.options.thread_labels || slash == absl::string_view::npos || open > slash) {
      return;
    }
    Scanner name(title.substr(open, slash - open));
    name.Take("(name:");
    if (int64_t id = 0; Scanner(title.substr(slash + 1)).Number(id)) {
      conversion_.draft.AddThreadLabels(id, name.Rest(), labels_);
    }
  }

  void ReadFrames(absl::string_view line) {
    if (absl::StrContains(line, "same as previous thread")) {
      repeats_ = true;
      return;
    }
    for (Scanner scanner(line); !scanner.AtEnd();) {
      uint64_t address = 0;
      if (!scanner.Address(address)) {
        if (absl::StartsWith(scanner.Word(), "0x")) return conversion_.source.Reject("addresses");
        continue;
      }
      has_addresses_ = true;
      if (addresses_.size() == kMaxSharedDepth) {
        return conversion_.source.Reject(absl::StrCat("up to ", kMaxSharedDepth, " frames"));
      }
      if (address != 0) addresses_.push_back(address);
      if (!scanner.Take(":")) continue;
      if (address != 0) names_.emplace_back(addresses_.size() - 1, scanner.Rest());
      return;
    }
  }

  void EndThread() {
    if (!in_thread_) return;
    // To pprof, any block without addresses repeats the one before, whatever its words.
    if (has_addresses_ && !repeats_) {
      has_stack_ = true;
      stack_ = conversion_.draft.Locate(addresses_, Addresses::kLeafThenReturns);
      for (const auto& [index, name] : names_) NameLocation(conversion_, stack_[index], {name});
    }
    if (has_stack_) conversion_.draft.AddSample(stack_, {1}, labels_);
    in_thread_ = repeats_ = has_addresses_ = false;
    addresses_.clear();
    names_.clear();
    labels_.clear();
  }

  Conversion& conversion_;
  bool in_thread_ = false;
  bool repeats_ = false;
  bool has_addresses_ = false;  // Even if only zeros.
  bool has_stack_ = false;
  std::vector<uint64_t> addresses_;
  std::vector<std::pair<size_t, std::string>> names_;  // By index in `addresses_`.
  std::vector<Label> labels_;
  absl::Span<const LocationId> stack_;  // Of the last thread that had one of its own.
};

}  // namespace

absl::Status ReadThreadz(Conversion& conversion) {
  Profile& profile = conversion.profile;
  profile.AddSampleType("thread", "count");
  conversion.draft.SetPeriod("thread", "count", 1);
  SetDropFrames(profile, Sampler::kSignalHandler);
  ThreadReader(conversion).Read();
  ReadMemoryMap(conversion);
  EditStacks(profile,
             [&](std::vector<LocationId>& stack) { DropRepeatedLeaf(profile.locations, stack); });
  return absl::OkStatus();
}

}  // namespace profconv::legacy
