#ifndef PROFCONV_PROFILE_THREADS_H_
#define PROFCONV_PROFILE_THREADS_H_

// The labels that stand for threads and times, in every format.

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/profile.h"

namespace profconv {

inline constexpr absl::string_view kPidLabel = "pid";
inline constexpr absl::string_view kTidLabel = "tid";
inline constexpr absl::string_view kThreadNameLabel = "thread_comm";
inline constexpr absl::string_view kProcessNameLabel = "comm";
inline constexpr absl::string_view kTimeLabel = "timestamp_ns";

// What a sample's labels say of its thread.
Thread ThreadOfLabels(const StringTable& strings, absl::Span<const Label> labels);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_THREADS_H_
