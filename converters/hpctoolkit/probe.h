#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_PROBE_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_PROBE_H_

#include "converters/reader.h"

namespace profconv {

// Whether a file or folder is HPCToolkit's. That includes what users take for a database, such as
// raw measurements, so that ConvertHpctoolkit can say what is missing.
Confidence ProbeHpctoolkit(const Preview& input);

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_PROBE_H_
