#ifndef PROFCONV_REPORT_FLAME_DATA_TRACKS_H_
#define PROFCONV_REPORT_FLAME_DATA_TRACKS_H_

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "profile/profile.h"
#include "report/flame/data/column.h"
#include "report/labels.h"

namespace profconv::flame {

// A track is what the page can tell values apart by, other than stack and time: their labels and
// their thread. Only those that are asked for are kept.
class Tracks {
 public:
  using Pair = std::pair<StringId, StringId>;

  // The profile must outlive this object.
  explicit Tracks(const Profile& profile);

  // `signs` has a bit for each type whose value is negative. Opposite values are kept apart, since
  // shares are taken of the sum of their magnitudes.
  uint32_t Find(LabelSetId labels, ThreadId thread, uint64_t signs) {
    const Key key = {labels, thread, signs};
    Recent& recent = recent_[thread];
    if (recent.track == kNone || recent.key != key) recent = {key, FindOrAdd(key)};
    return recent.track;
  }

  size_t size() const { return by_key_.size(); }

  // Each has its thread, 1 if it is of a subtracted profile, its number of labels, and those.
  const Column& column() const { return column_; }

  const std::vector<ThreadId>& threads() const { return threads_; }  // In the timeline.
  const std::vector<Pair>& labels() const { return labels_; }        // Key and value.
  const StringTable& strings() const { return strings_; }            // Of the labels.

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  using Key = std::tuple<LabelSetId, ThreadId, uint64_t>;

  struct Recent {
    Key key;
    uint32_t track = kNone;
  };

  uint32_t FindOrAdd(const Key& key);

  const Profile& profile_;
  LabelTexts texts_;
  std::vector<Recent> recent_;  // By thread.
  absl::flat_hash_map<Key, uint32_t> by_key_;
  Column column_;
  std::vector<ThreadId> threads_;
  absl::flat_hash_map<ThreadId, uint32_t> by_thread_;
  std::vector<Pair> labels_;
  absl::flat_hash_map<Pair, uint32_t> by_label_;
  StringTable strings_;
};

}  // namespace profconv::flame

#endif  // PROFCONV_REPORT_FLAME_DATA_TRACKS_H_
