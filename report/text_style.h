#ifndef PROFCONV_REPORT_TEXT_STYLE_H_
#define PROFCONV_REPORT_TEXT_STYLE_H_

#include <cstddef>
#include <string>

namespace profconv {

// How a report's text suits the place where it is shown. The defaults are for a file.
struct TextStyle {
  // A table's lines are made to fit this many columns, unless it is 0: long names lose their
  // middle, and then the figures that matter least go.
  size_t width = 0;
  bool has_color = false;  // ANSI's escapes.
  std::string more_hint;   // How to see what a limit has cut off.
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_TEXT_STYLE_H_
