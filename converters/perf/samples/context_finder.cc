#include "converters/perf/samples/context_finder.h"

#include "absl/algorithm/container.h"
#include "converters/perf/format/event_names.h"

namespace profconv::perf {
namespace {

template <typename T>
bool Allows(const std::vector<T>& list, const T& value) {
  return list.empty() || absl::c_linear_search(list, value);
}

// The kernel keeps only the start of a long name.
bool AllowsComm(const std::vector<std::string>& names, absl::string_view comm) {
  constexpr size_t kLongestComm = 15;
  return names.empty() || absl::c_any_of(names, [&](absl::string_view name) {
           return name == comm || name.substr(0, kLongestComm) == comm;
         });
}

}  // namespace

bool IsNamed(const Event& event, absl::string_view wanted) {
  const std::string name = NameOf(event);
  // Slashes hold a PMU's event or an event's settings: cpu/cycles/, or cycles/overwrite/.
  return name == wanted || BareEventName(name) == wanted ||
         name.substr(0, name.find('/')) == wanted;
}

bool IsSelected(const Event& event, const PerfSelection& keep) {
  const auto is_named = [&](const std::string& wanted) { return IsNamed(event, wanted); };
  return !event.IsSoftware(kDummy) &&
         (keep.events.empty() || absl::c_any_of(keep.events, is_named));
}

std::pair<uint64_t, uint64_t> SelectedSpan(const PerfSelection& keep, uint64_t first_time) {
  const auto resolve = [&](PerfSelection::Time time) {
    const uint64_t base = time.from_first_sample && first_time != UINT64_MAX ? first_time : 0;
    return base + std::min(time.nanos, UINT64_MAX - base);
  };
  return {keep.from ? resolve(*keep.from) : 0, keep.to ? resolve(*keep.to) : UINT64_MAX};
}

const Event* EventOfWaits(const EventTable& events, const PerfSelection& keep) {
  const Event* sampled = nullptr;
  bool has_records = false;
  for (size_t i = 0; i < events.size(); ++i) {
    has_records |= events[i].records_switches;
    if (sampled == nullptr && SamplesEachSwitch(events[i]) && IsSelected(events[i], keep))
      sampled = &events[i];
  }
  return has_records ? sampled : nullptr;
}

SampleBatch ContextFinder::Make(SampleRun run, uint64_t first_time) {
  const auto [from, to] = SelectedSpan(keep_, first_time);
  SampleBatch batch;
  batch.kept_until = to;
  batch.owners = std::move(run.owners);
  batch.items.reserve(run.entries.size());
  threads_.clear();

  Moment moment = {0, run.samples_before};
  Thread thread;
  std::pair<uint32_t, uint32_t> task;
  for (SampleRun::Entry& entry : run.entries) {
    const Treatment treatment = TreatmentOf(*entry.event);
    bool is_packed_off_cpu = false;
    if (treatment == Treatment::kOffCpu && entry.event->Has(kSampleRaw)) {
      Sample sample;
      is_packed_off_cpu = DecodeSample(*entry.event, entry.record, sample) &&
                          UnpackOffCpuSample(*entry.event, sample);
      if (is_packed_off_cpu) {
        // The BPF program puts the thread first, and the totals that perf appends the process.
        const bool is_clear = machine_.IsProcess(sample.pid) != machine_.IsProcess(sample.tid);
        const bool is_swapped =
            is_clear ? machine_.IsProcess(sample.tid) : entry.time < kFirstFakeTime;
        entry.pid = is_swapped ? sample.tid : sample.pid;
        entry.tid = is_swapped ? sample.pid : sample.tid;
      }
    }
    moment.time = entry.time;
    if (thread.context == nullptr || task != std::pair(entry.pid, entry.tid) ||
        !thread.unchanged.Contains(moment)) {
      task = {entry.pid, entry.tid};
      thread = ThreadAt(entry.pid, entry.tid, moment, batch);
    }
    ++moment.samples_before;
    const bool is_kept =
        thread.is_kept && from <= entry.time && entry.time <= to && IsKeptCpu(entry);
    if (entry.event->Has(kSampleRead) && (entry.event->read_format & kReadId) != 0) {
      AddGroup({entry.record, entry.event, thread.context}, is_kept, batch);
    } else if (is_kept && treatment != Treatment::kDrop) {
      SampleBatch::Item& item = batch.items.emplace_back();
      item.record = entry.record;
      item.event = entry.event;
      item.context = thread.context;
      item.is_packed_off_cpu = is_packed_off_cpu;
      item.is_switch = treatment == Treatment::kSwitch;
    }
  }
  return batch;
}

const ContextFinder::Thread& ContextFinder::ThreadAt(uint32_t pid, uint32_t tid, Moment moment,
                                                     SampleBatch& batch) {
  Thread& thread = threads_[{pid, tid}];
  if (thread.context != nullptr && thread.unchanged.Contains(moment)) return thread;
  thread.unchanged = {};
  thread.context =
      &batch.contexts.emplace_back(machine_.ContextAt(pid, tid, moment, thread.unchanged));
  thread.is_kept = Allows(keep_.pids, pid) && Allows(keep_.tids, tid) &&
                   AllowsComm(keep_.comms, thread.context->process.comm);
  return thread;
}

ContextFinder::Treatment ContextFinder::TreatmentOf(const Event& event) {
  while (treatments_.size() <= event.index) {
    const Event& next = header_.events[treatments_.size()];
    Treatment if_kept = IsOffCpu(next) ? Treatment::kOffCpu : Treatment::kPlain;
    if (SamplesEachSwitch(next) && EventOfWaits(header_.events, keep_) == &next)
      if_kept = Treatment::kSwitch;
    treatments_.push_back(IsSelected(next, keep_) ? if_kept : Treatment::kDrop);
  }
  return treatments_[event.index];
}

bool ContextFinder::IsKeptCpu(const SampleRun::Entry& entry) const {
  const Event& event = *entry.event;
  return keep_.cpus.empty() ||
         (event.cpu_at != 0 &&
          Allows(keep_.cpus, Load<uint32_t>(entry.record + event.cpu_at, event.order)));
}

// Samples that are not kept still move the totals. One counter's samples share a buffer, so they
// come in order of time.
void ContextFinder::AddGroup(const SampleBatch::Item& item, bool is_kept, SampleBatch& batch) {
  Sample sample;
  if (!DecodeSample(*item.event, item.record, sample)) {
    ++damaged_samples_;
    return;
  }
  DecodeCounters(*item.event, sample, counters_);
  for (const Counter& counter : counters_) {
    const Event* member = header_.events.FindById(counter.id);
    if (member == nullptr) continue;
    // An inherited counter has a total for each thread, and a new thread may get an old tid.
    const bool is_inherited = item.event->inherit && !header_.cpu_wide_ids.contains(counter.id);
    uint64_t& last = totals_[{counter.id, is_inherited ? sample.tid : kNoTask}];
    const uint64_t period = counter.total - (counter.total >= last ? last : 0);
    last = counter.total;
    if (!is_kept || period == 0 || TreatmentOf(*member) == Treatment::kDrop) continue;
    batch.items.push_back({item.record, item.event, item.context, member, period});
  }
}

}  // namespace profconv::perf
