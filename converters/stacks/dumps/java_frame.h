#ifndef PROFCONV_CONVERTERS_STACKS_DUMPS_JAVA_FRAME_H_
#define PROFCONV_CONVERTERS_STACKS_DUMPS_JAVA_FRAME_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "profile/named_builder.h"

namespace profconv::dumps {

// A frame as a JVM prints it: "java.base/java.util.HashMap.get(HashMap.java:556)". The module may
// be in the parentheses instead, and words such as "Native Method" may stand for the file or the
// line. The result has no module, and points into the text.
std::optional<NamedFrame> ParseJavaFrame(absl::string_view text);

}  // namespace profconv::dumps

#endif  // PROFCONV_CONVERTERS_STACKS_DUMPS_JAVA_FRAME_H_
