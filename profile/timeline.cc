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
  const auto is_of = [&](const Track& track) {
    auto other = track.others.begin();
    for (const TypedValue& value : values) {
      if (!is_other(value)) continue;
      if (other == track.others.end() || other->type != value.type || other->value != value.value) {
        return false;
      }
      ++other;
    }
    return other == track.others.end() && track.thread == thread &&
           track.weight_type == weight.type;
  };
  uint32_t track = empty() ? 0 : events_.back().track;
  if (empty() || !is_of(tracks_[track])) {
    key_.assign({thread, weight.type});
    for (const TypedValue& value : values) {
      if (is_other(value)) key_.insert(key_.end(), {value.type, value.value});
    }
    track = track_ids_.try_emplace(key_, tracks_.size()).first->second;
  }
  if (track == tracks_.size()) {
    std::copy_if(values.begin(), values.end(),
                 std::back_inserter(tracks_.emplace_back(Track{thread, weight.type}).others),
                 is_other);
  }
  events_.emplace_back() = {time, weight.value, static_cast<uint32_t>(sample), track};
}

// Events come in ordered runs, one for each buffer that a profiler drains, and a run overlaps only
// its neighbours. So runs are merged in pairs, and of each pair only what overlaps.
void Timeline::Sort() {
  const auto earlier = [](const Event& a, const Event& b) { return a.time < b.time; };
  std::vector<std::vector<Event>::iterator> edges = {events_.begin()};
  while (edges.back() != events_.end()) {
    edges.push_back(std::is_sorted_until(edges.back(), events_.end(), earlier));
  }
  const size_t runs = edges.size() - 1;
  for (size_t width = 1; width < runs; width *= 2) {
    for (size_t at = width; at < runs; at += 2 * width) {
      const auto middle = edges[at];
      std::inplace_merge(
          std::upper_bound(edges[at - width], middle, *middle, earlier), middle,
          std::lower_bound(middle, edges[std::min(at + width, runs)], middle[-1], earlier),
          earlier);
    }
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
