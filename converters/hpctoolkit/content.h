#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_CONTENT_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_CONTENT_H_

// Telling the kinds of database from each other, and from what users take for one.

#include <cstddef>

#include "absl/strings/string_view.h"
#include "converters/hpctoolkit/folder.h"

namespace profconv::hpctoolkit {

enum class Content { kOther, kVersion4, kXml, kPart, kTrace, kRawMeasurements };

// How many bytes of a file tell its content.
inline constexpr size_t kTellingSize = 8192;

Content ContentOfFile(absl::string_view start);
Content ContentOfFolder(const Folder& folder);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_CONTENT_H_
