#ifndef PROFCONV_REPORT_TOP_GROUPS_H_
#define PROFCONV_REPORT_TOP_GROUPS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "profile/profile.h"
#include "report/labels.h"
#include "report/stacks.h"
#include "report/top/rows.h"

namespace profconv {

// Fails if the profile has samples, and none with one of the keys.
absl::Status CheckLabelKeys(const Profile& profile, const std::vector<std::string>& keys);

// A profile's samples, in groups that have the same values for some labels. A timeline counts as
// the label `timestamp_ns`. A sample without a value is in a group too, which may thus be idle.
class SampleGroups {
 public:
  struct Group {
    std::vector<std::string> values;  // One for each key.
    std::vector<Amount> amounts;
    StackTable::Totals totals;
  };

  // The profile and the keys must outlive this object.
  SampleGroups(const Profile& profile, const StackTable& stacks, size_t sample_type,
               const std::vector<std::string>& keys);

  // Largest first, and otherwise in the order in which the profile has them.
  size_t size() const { return groups_.size(); }
  const Group& operator[](size_t index) const { return groups_[order_[index]]; }

  // The index of the group of an event that has a value of the type.
  size_t Find(const Timeline::Event& event) { return ranks_[FindOrAdd(event.sample, &event)]; }

 private:
  size_t FindOrAdd(size_t sample, const Timeline::Event* event);
  size_t FindOrAddByText(LabelSetId set, const Timeline::Event* event);

  const Profile& profile_;
  const std::vector<std::string>& keys_;
  bool is_by_time_;
  LabelTexts labels_;
  std::vector<Group> groups_;
  std::vector<size_t> order_;
  std::vector<size_t> ranks_;  // The inverse of `order_`.

  // Three ways to a group, from the quickest: text is made only for new ids.
  std::vector<size_t> by_label_set_;
  absl::flat_hash_map<std::vector<int64_t>, size_t> by_ids_;
  std::map<std::vector<std::string>, size_t> by_values_;
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_TOP_GROUPS_H_
