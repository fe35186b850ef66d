#ifndef PROFCONV_PROFILE_PROTO_PROBE_H_
#define PROFCONV_PROFILE_PROTO_PROBE_H_

#include "converters/reader.h"

namespace profconv {

// profile.proto has no magic number, so this goes by the fields and their types.
Confidence ProbeProfile(const Preview& input);

}  // namespace profconv

#endif  // PROFCONV_PROFILE_PROTO_PROBE_H_
