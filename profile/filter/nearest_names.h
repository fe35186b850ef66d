#ifndef PROFCONV_PROFILE_FILTER_NEAREST_NAMES_H_
#define PROFCONV_PROFILE_FILTER_NEAREST_NAMES_H_

// What the user may have meant by an expression that matches nothing.

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/profile.h"

namespace profconv {

// Up to three of `names`, the best first, that hold the expression's text but for its case and a
// few slips of the keyboard.
std::vector<absl::string_view> NearestNames(absl::string_view expression,
                                            absl::Span<const absl::string_view> names);

// For the end of a message: `; the nearest names are "alloc" and "malloc"`, or nothing.
std::string SuggestFunctions(absl::string_view expression, const Profile& profile);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_NEAREST_NAMES_H_
