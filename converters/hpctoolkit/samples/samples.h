#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_SAMPLES_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_SAMPLES_H_

#include <string>

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "converters/hpctoolkit/database.h"
#include "converters/hpctoolkit/folder.h"
#include "converters/hpctoolkit/hpctoolkit.h"
#include "profile/profile.h"

namespace profconv::hpctoolkit {

// Reads the values that the options ask for into a profile. `folder` has the copies of the sources,
// and `name` is for messages.
absl::StatusOr<Profile> ReadSamples(Database& database, const Folder& folder,
                                    const std::string& name, const HpctoolkitOptions& options,
                                    Diagnostics& diagnostics);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_SAMPLES_H_
