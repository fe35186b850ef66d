#ifndef PROFCONV_REPORT_LABELS_H_
#define PROFCONV_REPORT_LABELS_H_

#include <map>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "profile/profile.h"

namespace profconv {

// Labels as the text that reports group samples by.
class LabelTexts {
 public:
  // The profile must outlive this object.
  explicit LabelTexts(const Profile& profile);

  // One text for each key, since a sample goes in one group: the values of a repeated key are
  // sorted and joined by commas. A number is followed by its unit only if its key has several.
  std::map<absl::string_view, std::string> Of(LabelSetId set) const;

  // The same for one key. Empty if the set lacks it.
  std::string Of(LabelSetId set, absl::string_view key) const;

 private:
  std::string TextOf(const Label& label) const;

  const Profile& profile_;
  absl::flat_hash_set<StringId> keys_with_several_units_;
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_LABELS_H_
