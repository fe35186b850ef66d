#ifndef PROFCONV_REPORT_TEXT_TABLE_H_
#define PROFCONV_REPORT_TEXT_TABLE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "report/text_style.h"

namespace profconv {

// What colour says. Nothing is said by colour alone.
enum class Tone { kPlain, kHeading, kFaint, kHot, kWarm, kBetter };

// Hot from 5% of the whole, and warm from 0.5%, as in perf report.
Tone ToneOfShare(double part, double whole);

std::string Paint(absl::string_view text, Tone tone, const TextStyle& style);

// Text from a profile, made printable, with "..." for its middle if it is wider than `width` and
// that is not 0.
std::string Fit(absl::string_view text, size_t width);

// Appends a table to a text: figures aligned to the right, and then a name.
class TextTable {
 public:
  // All but extreme figures fit these.
  static constexpr size_t kValueWidth = 9;
  static constexpr size_t kShareWidth = 7;

  struct Column {
    absl::string_view heading;
    size_t width = kValueWidth;
    bool is_optional = false;  // Left out, the last first, where names would have too little room.
  };

  // Writes the headings. `style` and `text` must outlive the table.
  TextTable(std::vector<Column> columns, absl::string_view name_heading, const TextStyle& style,
            std::string& text);

  // Missing figures are blank. `name` may be any text. The tone is that of the figures.
  void Row(absl::Span<const std::string> figures, absl::string_view name, Tone tone = Tone::kPlain);

  // "... and 6 more", under the names, unless `count` is 0.
  void More(size_t count, size_t indent = 0);

 private:
  std::string Figures(absl::Span<const std::string> figures) const;
  std::string Name(absl::string_view name, size_t taken) const;

  std::vector<Column> columns_;  // The width of one that is left out is 0.
  const TextStyle& style_;
  std::string& text_;
};

}  // namespace profconv

#endif  // PROFCONV_REPORT_TEXT_TABLE_H_
