#include "converters/jfr/events.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/base/casts.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/containers/hash_index.h"
#include "base/status.h"
#include "profile/builder.h"
#include "profile/units.h"

namespace profconv::jfr {
namespace {

// The fields that an event's amount and label come from. An event that lacks `count` counts once.
struct EventKind {
  absl::string_view type;
  Source source;
  absl::string_view detail;
  absl::string_view count;
  absl::string_view time;
  absl::string_view bytes;
};

constexpr EventKind kEventKinds[] = {
    {"jdk.CPUTimeSample", Source::kCpuTimeSamples, "", "", "samplingPeriod"},
    {"datadog.ExecutionSample", Source::kDatadogCpuSamples, "", "weight"},
    {"jdk.ExecutionSample", Source::kExecutionSamples, "state"},
    {"profiler.WallClockSample", Source::kWallSamples, "state", "samples"},
    {"datadog.MethodSample", Source::kWallSamples, "state", "weight"},
    {"jdk.ObjectAllocationSample", Source::kAllocationSamples, "objectClass", "", "", "weight"},
    {"datadog.ObjectSample", Source::kDatadogAllocations, "objectClass", "", "", "size"},
    // The object that needed a new buffer stands for all that will fill it.
    {"jdk.ObjectAllocationInNewTLAB", Source::kTlabs, "objectClass", "", "", "tlabSize"},
    {"jdk.ObjectAllocationOutsideTLAB", Source::kTlabs, "objectClass", "", "", "allocationSize"},
    {"profiler.LiveObject", Source::kLiveObjects, "objectClass", "", "", "allocationSize"},
    {"datadog.HeapLiveObject", Source::kLiveObjects, "objectClass", "", "", "size"},
    {"jdk.JavaMonitorEnter", Source::kMonitors, "monitorClass", "", "duration"},
    {"jdk.ThreadPark", Source::kParks, "parkedClass", "", "duration"},
    {"profiler.Malloc", Source::kMallocs, "", "", "", "size"},
};

// Events that a user may expect in a profile. Most others, as of the collector, are no such thing.
constexpr absl::string_view kLeftOut[] = {
    "jdk.NativeMethodSample", "jdk.OldObjectSample", "jdk.MethodTrace",
    "profiler.NativeLock",    "profiler.Free",       "profiler.WallClockSleeping",
};

// Where an EventKind's fields are in one chunk's type. `none` stands for those that it lacks.
struct Layout {
  Layout(const EventKind& kind, const Type& type)
      : source(kind.source),
        none(type.fields.size()),
        start(type.Find("startTime")),
        stack(type.Find("stackTrace")),
        thread(type.Find("sampledThread")),
        detail(type.Find(kind.detail)),
        count(type.Find(kind.count)),
        time(type.Find(kind.time)),
        bytes(type.Find(kind.bytes)),
        scale(type.Find("weight")) {
    if (thread == none) thread = type.Find("eventThread");
    if (scale != none && type.fields[scale].encoding != Encoding::kFloat) scale = none;
  }

  Source source;
  size_t none, start, stack, thread, detail, count, time, bytes;
  size_t scale;                   // Datadog's: how many like it a sampled object stands for.
  std::vector<uint64_t> numbers;  // Those of the latest event.
};

class EventReader {
 public:
  EventReader(const ChunkHeader& header, const Input& input, bool with_moments)
      : chunk_(header, input), with_moments_(with_moments) {}

  absl::StatusOr<ChunkEvents> Read() && {
    RETURN_IF_ERROR(chunk_.ReadMetadata());
    RETURN_IF_ERROR(ReadPoolsAndSettings());
    for (const Type& type : chunk_.types().all()) {
      layouts_.emplace_back();
      for (const EventKind& kind : kEventKinds) {
        if (type.name != kind.type) continue;
        layouts_.back().emplace(kind, type).numbers.resize(type.fields.size() + 1);
      }
    }
    RETURN_IF_ERROR(chunk_.ForEachEvent([this](const Type& type, absl::string_view body) {
      return !layouts_[type.index] || Add(type, *layouts_[type.index], Cursor(body));
    }));
    return std::move(events_);
  }

 private:
  // What tells groups apart, as the chunk has it.
  struct Key {
    const Type* type;
    uint64_t stack, thread, detail;

    bool operator==(const Key& other) const {
      return type == other.type && stack == other.stack && thread == other.thread &&
             detail == other.detail;
    }
  };

  absl::Status ReadPoolsAndSettings() {
    const std::vector<Type>& types = chunk_.types().all();
    std::vector<uint64_t> counts(types.size());
    std::vector<char> is_setting(types.size());
    for (const Type& type : types) is_setting[type.index] = Settings::IsDescribedBy(type) ? 1 : 0;
    std::vector<std::pair<const Type*, const char*>> settings;
    RETURN_IF_ERROR(chunk_.ReadPools([&](const Type& type, const char* body) {
      ++counts[type.index];
      if (is_setting[type.index] != 0) settings.emplace_back(&type, body);
    }));
    events_.settings = Settings::Read(chunk_, settings);
    for (const absl::string_view name : kLeftOut) {
      const Type* const type = chunk_.types().Find(name);
      if (type != nullptr && counts[type->index] > 0) {
        events_.left_out[type->name] = counts[type->index];
      }
    }
    return absl::OkStatus();
  }

  bool Add(const Type& type, Layout& at, Cursor body) {
    uint64_t* const numbers = at.numbers.data();
    ReadNumbers(type, body, numbers);
    if (!body.ok()) return false;
    const Key key = {&type, numbers[at.stack], numbers[at.thread], numbers[at.detail]};
    const uint64_t hash = HashWord(HashWord(HashWord(type.id, key.stack), key.thread), key.detail);
    const uint32_t group =
        index_.FindOrAdd(hash, keys_.size(), [&](uint32_t other) { return keys_[other] == key; });
    if (group == keys_.size()) AddGroup(key, at);

    const Amount amount = AmountOf(type, at);
    Amount& sum = events_.groups[group].sum;
    sum = {SaturatingAdd(sum.count, amount.count), SaturatingAdd(sum.weight, amount.weight)};
    if (with_moments_) {
      events_.moments.push_back({chunk_.header().Time(numbers[at.start]), group, amount});
    }
    return true;
  }

  Amount AmountOf(const Type& type, const Layout& at) const {
    const auto number = [&](size_t field) {
      return std::max<int64_t>(static_cast<int64_t>(at.numbers[field]), 0);
    };
    Amount amount = {at.count == at.none ? 1 : number(at.count), number(at.bytes)};
    if (at.time != at.none) {
      const int64_t unit = type.fields[at.time].unit_nanos;
      amount.weight = unit != 0 ? SaturatingMultiply(number(at.time), unit)
                                : chunk_.header().Nanos(number(at.time));
    } else if (at.source == Source::kExecutionSamples) {
      amount.weight = events_.settings.PeriodAt(chunk_.header().Time(at.numbers[at.start]));
    } else if (at.scale != at.none) {
      const double scale = absl::bit_cast<float>(static_cast<uint32_t>(at.numbers[at.scale]));
      const double bytes = static_cast<double>(amount.weight) * scale;
      if (bytes > 0 && bytes < 9e18) amount.weight = std::llround(bytes);
    }
    return amount;
  }

  void AddGroup(const Key& key, const Layout& at) {
    const auto pool = [&](size_t field) {
      return field == at.none ? nullptr : key.type->fields[field].type;
    };
    const auto [thread, is_new_thread] = threads_.try_emplace(key.thread, threads_.size());
    if (is_new_thread) {
      events_.threads.push_back(ThreadOf(chunk_.Constant(pool(at.thread), key.thread)));
    }
    const auto [detail, is_new_detail] =
        details_.try_emplace({pool(at.detail), key.detail}, details_.size());
    if (is_new_detail) {
      const std::string name = chunk_.Constant(pool(at.detail), key.detail)["name"].Text();
      const bool is_state = at.source <= Source::kWallSamples;
      events_.details.push_back(is_state ? absl::AsciiStrToLower(absl::StripPrefix(name, "STATE_"))
                                         : ClassName(name));
    }
    keys_.push_back(key);
    events_.groups.push_back(
        {at.source, events_.stacks.Add(chunk_, key.stack), thread->second, detail->second});
  }

  static Thread ThreadOf(const Value& value) {
    Thread thread;
    // A virtual thread has no id of the system's.
    if (const int64_t tid = value["osThreadId"].Number(); tid > 0) thread.tid = tid;
    thread.name = value["javaName"].Text();
    if (thread.name.empty()) thread.name = value["osName"].Text();
    return thread;
  }

  Chunk chunk_;
  const bool with_moments_;
  ChunkEvents events_;
  std::vector<std::optional<Layout>> layouts_;  // By a type's index.
  std::vector<Key> keys_;                       // Of each group.
  HashIndex index_;
  absl::flat_hash_map<uint64_t, uint32_t> threads_;
  absl::flat_hash_map<std::pair<const Type*, uint64_t>, uint32_t> details_;
};

}  // namespace

absl::StatusOr<ChunkEvents> ReadEvents(const ChunkHeader& header, const Input& input,
                                       bool with_moments) {
  return EventReader(header, input, with_moments).Read();
}

}  // namespace profconv::jfr
