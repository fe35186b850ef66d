#ifndef PROFCONV_LOAD_BLIND_SPOTS_H_
#define PROFCONV_LOAD_BLIND_SPOTS_H_

#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"

namespace profconv {

// Gives one note if the way that a named profile was recorded hides the answer in a tenth of it or
// more, with that share and a better way to record. The share is that of a few hundred stacks.
void NoteBlindSpots(const Profile& profile, absl::string_view name, BinaryStore& binaries,
                    Diagnostics& diagnostics);

}  // namespace profconv

#endif  // PROFCONV_LOAD_BLIND_SPOTS_H_
