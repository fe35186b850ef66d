#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_XML_XML_STREAM_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_XML_XML_STREAM_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/input.h"

namespace profconv::hpctoolkit {

// A start tag. It lives only as long as the call that it is given to.
class XmlElement {
 public:
  // `attributes` are names and values by turns.
  XmlElement(absl::string_view name, absl::Span<const char* const> attributes)
      : name_(name), attributes_(attributes) {}

  absl::string_view name() const { return name_; }

  // Empty if the tag lacks the attribute: a DTD's defaults do not apply.
  absl::string_view operator[](absl::string_view attribute) const;

 private:
  absl::string_view name_;
  absl::Span<const char* const> attributes_;
};

class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  // An error ends the parse. The input's name and line are put before its message.
  virtual absl::Status Start(const XmlElement& element) = 0;
  virtual void End() = 0;
};

// Parses the input as a stream of UTF-8, in which invalid bytes become U+FFFD. Fetches nothing, and
// bounds the expansion of entities and the length of a tag. The handler must bound the depth.
absl::Status ParseXml(Input& input, XmlHandler& handler);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_XML_XML_STREAM_H_
