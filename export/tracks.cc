#include "export/tracks.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "profile/builder.h"
#include "profile/proto/time_labels.h"
#include "profile/threads.h"

namespace profconv {

std::string Track::Name() const {
  if (!thread.name.empty()) return thread.name;
  if (!thread.process_name.empty()) return thread.process_name;
  return thread.tid ? absl::StrCat("thread ", *thread.tid) : "";
}

std::vector<Track> TracksOf(const Profile& profile, size_t type) {
  using Key = std::tuple<std::optional<int64_t>, std::optional<int64_t>, std::string, std::string>;
  std::map<Key, Track> tracks;
  const auto find = [&](const Thread& thread) {
    // Without a tid, only their names tell threads apart.
    return &tracks[thread.tid ? Key(thread.pid, thread.tid, "", "")
                              : Key(thread.pid, std::nullopt, thread.process_name, thread.name)];
  };
  const auto count = [](Track& track, int64_t value) {
    track.size = SaturatingAdd(track.size, value < 0 ? -std::max(value, -INT64_MAX) : value);
  };

  const Untimed untimed = UntimedPart(profile);
  std::vector<Track*> by_labels(profile.samples.label_set_count());
  for (const size_t sample : untimed.samples) {
    const int64_t value = untimed.values.Get(sample, type);
    if (value == 0) continue;
    Track*& track = by_labels[profile.samples.label_set_of(sample)];
    if (track == nullptr) {
      const Thread thread = ThreadOfLabels(profile.strings, profile.samples.labels(sample));
      track = find(thread);
      track->thread = thread;
    }
    track->untimed.emplace_back(sample, value);
    count(*track, value);
  }

  const Timeline& timeline = profile.timeline;
  std::vector<Track*> by_thread(timeline.threads().size());
  for (size_t i = 0; i < timeline.events().size(); ++i) {
    const int64_t value = timeline.value(timeline.events()[i], type);
    if (value == 0) continue;
    const ThreadId id = timeline.thread(timeline.events()[i]);
    if (by_thread[id] == nullptr) by_thread[id] = find(timeline.threads()[id]);
    by_thread[id]->events.push_back(i);
    count(*by_thread[id], value);
  }

  std::vector<Track> list;
  list.reserve(tracks.size());
  for (auto& [key, track] : tracks) {
    if (!track.events.empty())
      track.thread = timeline.threads()[timeline.thread(timeline.events()[track.events.back()])];
    list.push_back(std::move(track));
  }
  return list;
}

}  // namespace profconv
