#include "report/flame/graph_data.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "base/status.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"
#include "profile/sample_types.h"
#include "profile/units.h"
#include "report/flame/json.h"
#include "report/labels.h"
#include "report/stacks.h"

namespace profconv::flame {
namespace {

// The page holds every stack in memory, and V8 has no strings over 512 MiB.
constexpr size_t kMaxStackSize = 100'000'000;
constexpr size_t kMaxDataSize = 500'000'000;

constexpr uint32_t kUnseen = UINT32_MAX;

// In the order of KINDS in profile.js.
enum class Kind { kNative, kInlined, kKernel, kJit, kUnnamed };

Kind KindOfCode(const Profile& profile, MappingId mapping) {
  if (mapping == kNoMapping) return Kind::kNative;
  switch (KindOf(profile, profile.mappings[mapping])) {
    case MappingKind::kKernel:
    case MappingKind::kKernelModule:
    case MappingKind::kBpf:
    case MappingKind::kGuestKernel:
      return Kind::kKernel;
    case MappingKind::kJit:
      return Kind::kJit;
    default:
      // `perf inject --jit` makes a file of each generated function.
      return absl::StartsWith(BinaryName(profile, mapping), "jitted-") ? Kind::kJit : Kind::kNative;
  }
}

// Folded stacks have no mappings, but may have FlameGraph's suffixes. async-profiler adds two, for
// the JVM's interpreter and its first compiler.
Kind KindOfFrame(const Profile& profile, const StackFrame& frame, absl::string_view name) {
  if (frame.is_inlined || absl::EndsWith(name, "_[i]")) return Kind::kInlined;
  if (absl::EndsWith(name, "_[k]")) return Kind::kKernel;
  for (const char* suffix : {"_[j]", "_[0]", "_[1]"}) {
    if (absl::EndsWith(name, suffix)) return Kind::kJit;
  }
  const Kind kind = KindOfCode(profile, frame.mapping);
  return kind == Kind::kNative && !frame.has_symbol ? Kind::kUnnamed : kind;
}

std::string JsonStrings(const StringTable& strings) {
  std::vector<std::string> items(strings.size());
  for (StringId id = 0; id < items.size(); ++id) items[id] = JsonString(strings[id]);
  return JsonArray(items);
}

// The frames that are in some stack. Those that differ only by address become one.
class PageFrames {
 public:
  PageFrames(const Profile& profile, const StackTable& stacks)
      : profile_(profile), stacks_(stacks), by_frame_(stacks.frames().size(), kUnseen) {}

  uint32_t Find(FrameId id) {
    if (by_frame_[id] == kUnseen) by_frame_[id] = Add(stacks_.frames()[id]);
    return by_frame_[id];
  }

  size_t size() const { return by_fields_.size(); }
  const StringTable& names() const { return names_; }
  const StringTable& paths() const { return paths_; }
  const PackedNumbers& packed() const { return packed_; }

 private:
  using Fields = std::array<uint64_t, 5>;

  uint32_t Add(const StackFrame& frame) {
    const absl::string_view name = stacks_.names()[frame.name];
    const absl::string_view binary =
        frame.mapping == kNoMapping ? "" : BinaryName(profile_, frame.mapping);
    const Fields fields = {names_.Intern(name),
                           static_cast<uint64_t>(KindOfFrame(profile_, frame, name)),
                           paths_.Intern(binary), paths_.Intern(frame.file),
                           static_cast<uint64_t>(std::clamp<int64_t>(frame.line, 0, UINT32_MAX))};
    const auto [entry, is_new] = by_fields_.try_emplace(fields, size());
    if (is_new) {
      for (const uint64_t field : fields) packed_.Add(field);
    }
    return entry->second;
  }

  const Profile& profile_;
  const StackTable& stacks_;
  std::vector<uint32_t> by_frame_;
  absl::flat_hash_map<Fields, uint32_t> by_fields_;
  StringTable names_;
  StringTable paths_;
  PackedNumbers packed_;
};

// The label sets that some sample has.
class PageLabels {
 public:
  explicit PageLabels(const Profile& profile)
      : texts_(profile), by_set_(profile.samples.label_set_count(), kUnseen) {}

  uint32_t Find(LabelSetId id) {
    if (by_set_[id] == kUnseen) by_set_[id] = Add(id);
    return by_set_[id];
  }

  size_t JsonSize() const {
    size_t size = packed_.JsonSize();
    for (const auto& [key, value] : pairs_) {
      size += JsonStringSize(strings_[key]) + JsonStringSize(strings_[value]) + sizeof "[,]";
    }
    return size;
  }

  std::string JsonPairs() const {
    std::vector<std::string> items;
    items.reserve(pairs_.size());
    for (const auto& [key, value] : pairs_) {
      items.push_back(JsonArray({JsonString(strings_[key]), JsonString(strings_[value])}));
    }
    return JsonArray(items);
  }

  const PackedNumbers& packed() const { return packed_; }

 private:
  using Pair = std::pair<StringId, StringId>;

  uint32_t Add(LabelSetId id) {
    std::map<absl::string_view, std::string> values = texts_.Of(id);
    values.erase(kBaseLabelKey);
    packed_.Add(values.size());
    for (const auto& [key, value] : values) {
      const auto [entry, is_new] =
          by_pair_.try_emplace(Pair{strings_.Intern(key), strings_.Intern(value)}, pairs_.size());
      if (is_new) pairs_.push_back(entry->first);
      packed_.Add(entry->second);
    }
    return set_count_++;
  }

  LabelTexts texts_;
  std::vector<uint32_t> by_set_;
  uint32_t set_count_ = 0;
  StringTable strings_;
  absl::flat_hash_map<Pair, uint32_t> by_pair_;
  std::vector<Pair> pairs_;
  PackedNumbers packed_;
};

// The samples that have a value, sorted so that neighbours share most of their stacks.
class PageSamples {
 public:
  explicit PageSamples(const Profile& profile)
      : samples_(profile.samples), values_(samples_.width()) {}

  void Collect(const StackTable& stacks, PageFrames& frames, PageLabels& labels) {
    std::vector<FrameId> stack;
    for (size_t sample = 0; sample < samples_.size(); ++sample) {
      const absl::Span<const int64_t> values = samples_.values(sample);
      if (std::all_of(values.begin(), values.end(), [](int64_t v) { return v == 0; })) continue;
      stacks.Expand(sample, stack);
      rows_.push_back({sample, static_cast<uint32_t>(frames_.size()),
                       static_cast<uint32_t>(stack.size()),
                       labels.Find(samples_.label_set_of(sample))});
      for (const FrameId frame : stack) frames_.push_back(frames.Find(frame));
    }
  }

  void Pack() {
    std::sort(rows_.begin(), rows_.end(), [&](const Row& a, const Row& b) { return Less(a, b); });
    Row previous;
    for (auto first = rows_.begin(); first != rows_.end();) {
      const auto last =
          std::find_if(first + 1, rows_.end(), [&](const Row& row) { return Less(*first, row); });
      PackStack(*first, previous);
      PackValues(absl::MakeConstSpan(&*first, last - first));
      previous = *first;
      first = last;
    }
  }

  size_t size() const { return size_; }
  size_t stack_size() const { return stack_size_; }
  const PackedNumbers& packed() const { return packed_; }
  const PackedNumbers& values(size_t sample_type) const { return values_[sample_type]; }

 private:
  struct Row {
    size_t sample = 0;
    uint32_t start = 0;  // In frames_.
    uint32_t depth = 0;
    uint32_t labels = 0;
  };

  uint32_t SharedDepth(const Row& a, const Row& b) const {
    const uint32_t most = std::min(a.depth, b.depth);
    uint32_t depth = 0;
    while (depth < most && frames_[a.start + depth] == frames_[b.start + depth]) ++depth;
    return depth;
  }

  bool Less(const Row& a, const Row& b) const {
    const uint32_t at = SharedDepth(a, b);
    if (at < a.depth && at < b.depth) return frames_[a.start + at] < frames_[b.start + at];
    return std::pair(a.depth, a.labels) < std::pair(b.depth, b.labels);
  }

  void PackStack(const Row& row, const Row& previous) {
    const uint32_t shared = SharedDepth(row, previous);
    packed_.Add(row.labels);
    packed_.Add(shared);
    packed_.Add(row.depth - shared);
    for (uint32_t at = shared; at < row.depth; ++at) packed_.Add(frames_[row.start + at]);
    ++size_;
    stack_size_ += row.depth;
  }

  void PackValues(absl::Span<const Row> equal_rows) {
    for (size_t type = 0; type < values_.size(); ++type) {
      int64_t sum = 0;
      for (const Row& row : equal_rows) sum = SaturatingAdd(sum, samples_.value(row.sample, type));
      values_[type].AddSigned(sum);
    }
  }

  const SampleTable& samples_;
  std::vector<Row> rows_;
  std::vector<uint32_t> frames_;  // Root first.
  size_t size_ = 0;
  size_t stack_size_ = 0;
  PackedNumbers packed_;
  std::vector<PackedNumbers> values_;
};

// Before any stack is expanded: inlined frames can make a small profile a huge page.
absl::Status CheckStackSize(const Profile& profile) {
  size_t size = 0;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    for (const LocationId location : profile.samples.stack(sample)) {
      size += std::max<size_t>(1, profile.locations.lines(location).size());
    }
  }
  if (size <= kMaxStackSize) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat("the stacks have ", size,
                                                   " frames, and the limit is ", kMaxStackSize,
                                                   "; keep fewer with pbfilter"));
}

// Before any of it is written. The margin to V8's limit covers the few fields that are not counted.
absl::Status CheckDataSize(const Profile& profile, const PageFrames& frames,
                           const PageLabels& labels, const PageSamples& samples) {
  size_t size = frames.packed().JsonSize() + labels.JsonSize() + samples.packed().JsonSize();
  for (const StringTable* strings : {&frames.names(), &frames.paths()}) {
    for (StringId id = 0; id < strings->size(); ++id) size += JsonStringSize((*strings)[id]) + 1;
  }
  for (size_t type = 0; type < profile.sample_types.size(); ++type) {
    const auto& [name, unit] = profile.sample_types[type];
    size += JsonStringSize(profile.strings[name]) + JsonStringSize(profile.strings[unit]) +
            samples.values(type).JsonSize();
  }
  if (size <= kMaxDataSize) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat("the page would have ", size,
                                                   " bytes of data, and the limit is ",
                                                   kMaxDataSize, "; keep less with pbfilter"));
}

std::string JsonTypes(const Profile& profile, const PageSamples& samples) {
  std::vector<std::string> types;
  for (const ValueType& type : profile.sample_types) {
    const absl::string_view unit = profile.strings[type.unit];
    const std::optional<Unit> known = ParseUnit(unit);
    const char* dimension = !known                                   ? "other"
                            : known->dimension == Dimension::kTime   ? "time"
                            : known->dimension == Dimension::kMemory ? "memory"
                                                                     : "count";
    types.push_back(JsonObject({
        {"name", JsonString(profile.strings[type.type])},
        {"unit", JsonString(unit)},
        {"dimension", JsonString(dimension)},
        {"scale", absl::StrCat(known ? known->size : 1)},
        {"values", samples.values(types.size()).Json()},
    }));
  }
  return JsonArray(types);
}

}  // namespace

absl::StatusOr<std::string> GraphData(const Profile& profile, Diagnostics& diagnostics) {
  RETURN_IF_ERROR(CheckStackSize(profile));
  const StackTable stacks(profile, diagnostics);
  PageFrames frames(profile, stacks);
  PageLabels labels(profile);
  PageSamples samples(profile);
  samples.Collect(stacks, frames, labels);
  samples.Pack();
  RETURN_IF_ERROR(CheckDataSize(profile, frames, labels, samples));
  return JsonObject({
      {"names", JsonStrings(frames.names())},
      {"paths", JsonStrings(frames.paths())},
      {"frames", frames.packed().Json()},
      {"frameCount", absl::StrCat(frames.size())},
      {"labels", labels.JsonPairs()},
      {"labelSets", labels.packed().Json()},
      {"samples", samples.packed().Json()},
      {"sampleCount", absl::StrCat(samples.size())},
      {"stackSize", absl::StrCat(samples.stack_size())},
      {"types", JsonTypes(profile, samples)},
      {"isDifference", stacks.is_difference() ? "true" : "false"},
  });
}

}  // namespace profconv::flame
