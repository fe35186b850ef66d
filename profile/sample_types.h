#ifndef PROFCONV_PROFILE_SAMPLE_TYPES_H_
#define PROFCONV_PROFILE_SAMPLE_TYPES_H_

// What a profile's values mean: which column is wanted, which samples were subtracted, and whether
// the sums are exact.

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/diagnostics.h"
#include "profile/profile.h"

namespace profconv {

// Equal for the names of types that measure the same thing: "space" and "inuse_space", or one perf
// event however it was spelled and sampled, as in "cycles:u_event" and "cpu/cycles/Pu_event".
std::string MeaningOfType(absl::string_view name);

// The index of the type with this name, or else with this number, as in pprof, or else with this
// meaning. An empty name is the default type. The error lists the types that there are.
absl::StatusOr<size_t> ChooseSampleType(const Profile& profile, absl::string_view name);

// In a difference, the samples of the subtracted profile are negated and carry this label.
inline constexpr absl::string_view kBaseLabelKey = "pprof::base";
inline constexpr absl::string_view kBaseLabelValue = "true";

Label BaseLabel(Profile& profile);
bool HasBaseLabel(const Profile& profile, absl::Span<const Label> labels);

// The first of the profile's types, for a message: "samples, cpu".
std::string ListSampleTypes(const Profile& profile);

// Sums stop at the limit of 64 bits. Warns if some sum of a type's values may have reached it.
void WarnOfSaturation(const Profile& profile, size_t sample_type, Diagnostics& diagnostics);
void WarnOfSaturation(const Profile& profile, Diagnostics& diagnostics);  // Of every type.

}  // namespace profconv

#endif  // PROFCONV_PROFILE_SAMPLE_TYPES_H_
