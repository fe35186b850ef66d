#ifndef PROFCONV_EXPORT_SVG_XML_TEXT_H_
#define PROFCONV_EXPORT_SVG_XML_TEXT_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace profconv::svg {

// Any bytes as the content of an element, cut with an ellipsis to so many columns of a monospaced
// font. What XML cannot hold is spelled out, as Printable does.
std::string XmlText(absl::string_view text, size_t columns);

// The same for a function's name, which loses its C++ or Rust scopes first.
std::string XmlName(absl::string_view name, size_t columns);

}  // namespace profconv::svg

#endif  // PROFCONV_EXPORT_SVG_XML_TEXT_H_
