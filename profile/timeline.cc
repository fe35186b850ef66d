#include "profile/timeline.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace profconv {
namespace {

static_assert(sizeof(Timeline::Event) == 24);

uint64_t Magnitude(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

}  // namespace

int64_t Timeline::value(const Event& event, size_t type) const {
  int64_t found = 0;
  ForEachValue(event,
               [&](size_t other, int64_t amount) { found = other == type ? amount : found; });
  return found;
}

ThreadId Timeline::AddThread(const Thread& thread) {
  if (!thread.pid && !thread.tid && thread.name.empty() && thread.process_name.empty()) {
    return kUnknownThread;
  }
  const auto text = [](std::optional<int64_t> id) { return id ? absl::StrCat(*id) : ""; };
  const auto [entry, is_new] =
      thread_ids_.emplace(absl::StrCat(text(thread.pid), " ", text(thread.tid), " ",
                                       thread.name.size(), " ", thread.name, thread.process_name),
                          threads_.size());
  if (is_new) threads_.push_back(thread);
  return entry->second;
}

void Timeline::Add(int64_t time, size_t sample, ThreadId thread,
                   absl::Span<const TypedValue> values) {
  // The largest is the one that varies: a period or a size, beside a count of 1.
  TypedValue weight;
  for (const TypedValue& value : values) {
    if (Magnitude(value.value) >= Magnitude(weight.value)) weight = value;
  }
  if (weight.value == 0) return;
  const auto is_other = [&](const TypedValue& v) { return v.type != weight.type && v.value != 0; };
  key_.assign({thread, weight.type});
  for (const TypedValue& value : values) {
    if (is_other(value)) key_.insert(key_.end(), {value.type, value.value});
  }
  const auto [entry, is_new] = track_ids_.try_emplace(key_, tracks_.size());
  if (is_new) {
    Track& track = tracks_.emplace_back(Track{thread, weight.type});
    std::copy_if(values.begin(), values.end(), std::back_inserter(track.others), is_other);
  }
  events_.push_back({time, weight.value, static_cast<uint32_t>(sample), entry->second});
}

void Timeline::Sort() {
  const auto earlier = [](const Event& a, const Event& b) { return a.time < b.time; };
  if (!std::is_sorted(events_.begin(), events_.end(), earlier)) {
    std::stable_sort(events_.begin(), events_.end(), earlier);
  }
}

void Timeline::SelectTypes(absl::Span<const size_t> types) {
  if (empty()) return;
  absl::flat_hash_map<size_t, std::vector<uint32_t>> new_types;
  for (uint32_t i = 0; i < types.size(); ++i) new_types[types[i]].push_back(i);
  Timeline selected;
  selected.threads_ = threads_;
  selected.thread_ids_ = thread_ids_;
  selected.events_.reserve(events_.size());
  std::vector<TypedValue> values;
  for (const Event& event : events_) {
    values.clear();
    ForEachValue(event, [&](size_t type, int64_t amount) {
      for (const uint32_t new_type : new_types[type]) values.push_back({new_type, amount});
    });
    selected.Add(event.time, event.sample, thread(event), values);
  }
  *this = std::move(selected);
}

}  // namespace profconv
