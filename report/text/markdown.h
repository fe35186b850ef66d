#ifndef PROFCONV_REPORT_TEXT_MARKDOWN_H_
#define PROFCONV_REPORT_TEXT_MARKDOWN_H_

// Text from a profile in GitHub's Markdown, where it must make no markup, link or mention.

#include <string>

#include "absl/strings/string_view.h"

namespace profconv {

// A name, as a span of code that may stand in a table's cell.
std::string MarkdownCode(absl::string_view text);

// A sentence, with what could start markup escaped.
std::string MarkdownText(absl::string_view text);

}  // namespace profconv

#endif  // PROFCONV_REPORT_TEXT_MARKDOWN_H_
