#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/path.h"
#include "base/text.h"
#include "report/call_graph/figures.h"
#include "report/source/listing.h"
#include "report/text/csv.h"
#include "report/text/table.h"

namespace profconv {
namespace {

std::string Spaced(absl::string_view source) {
  return absl::StrReplaceAll(source, {{"\t", "    "}});
}

class Writer {
 public:
  Writer(const Listing& listing, const TextStyle& style)
      : figures_(listing.type, listing.is_difference),
        style_(style),
        text_(figures_.Total() + "\n") {}

  void Add(const Listing::Function& function) {
    absl::StrAppend(&text_, "\n", Paint(Fit(function.name, style_.width), Tone::kHeading, style_),
                    "\n", "own ", figures_.Value(function.flat), " (",
                    figures_.Share(function.flat), "), in all ", figures_.Value(function.cum), " (",
                    figures_.Share(function.cum), ")\n");
    const std::string* file = nullptr;
    for (const Listing::Part& part : function.source) {
      const std::string& own = part.rows[0].file;
      if (own.empty() && function.source.size() == 1) break;
      Heading(file != nullptr && *file == own ? "..."
              : own.empty()                   ? "(no file)"
                                              : own,
              file == nullptr);
      file = &own;
      for (const Listing::Row& row : part.rows) {
        AddRow(row, absl::StrFormat("%5s  %s", row.line != 0 ? absl::StrCat(row.line) : "?",
                                    Spaced(row.text)));
      }
    }
    for (const Listing::Part& part : function.instructions) {
      text_ += "\n";
      Heading(absl::StrCat("instructions with ", figures_.Share(part.cum)), true);
      for (const Listing::Row& row : part.rows) {
        const std::string place =
            row.line != 0 ? absl::StrCat(BaseName(row.file), ":", row.line) : "";
        AddRow(row, absl::StrFormat("%8x  %-*s%s", row.address, place.empty() ? 0 : 39, row.text,
                                    place.empty() ? "" : " " + place));
      }
    }
  }

  std::string Finish(size_t left_out) && {
    if (left_out > 0)
      absl::StrAppend(&text_, "\n... and ", left_out, " more",
                      style_.more_hint.empty() ? "" : " (" + style_.more_hint + ")", "\n");
    return std::move(text_);
  }

 private:
  static constexpr size_t kFiguresWidth = 21;

  void Heading(absl::string_view heading, bool with_columns) {
    const std::string line = absl::StrFormat("%9s %9s  %s", with_columns ? "flat" : "",
                                             with_columns ? "cum" : "", Rest(heading));
    absl::StrAppend(&text_, Paint(line, Tone::kFaint, style_), "\n");
  }

  void AddRow(const Listing::Row& row, absl::string_view rest) {
    const auto value = [&](int64_t number) { return number == 0 ? "." : figures_.Value(number); };
    const std::string line =
        absl::StrFormat("%9s %9s  %s", value(row.flat), value(row.cum), Rest(rest));
    absl::StrAppend(&text_,
                    Paint(line.substr(0, line.find_last_not_of(' ') + 1),
                          ToneOfShare(figures_.Fraction(row.cum), 1), style_),
                    "\n");
  }

  std::string Rest(absl::string_view text) const {
    return Fit(text, style_.width > 2 * kFiguresWidth ? style_.width - kFiguresWidth : 0);
  }

  const Figures figures_;
  const TextStyle& style_;
  std::string text_;
};

}  // namespace

std::string ListingAsText(const Listing& listing, const TextStyle& style) {
  Writer writer(listing, style);
  for (const Listing::Function& function : listing.functions) writer.Add(function);
  return std::move(writer).Finish(listing.functions_left_out);
}

std::string ListingAsCsv(const Listing& listing, bool of_instructions) {
  std::string csv =
      absl::StrCat("function,file,line,flat,cum,text", of_instructions ? ",address\n" : "\n");
  for (const Listing::Function& function : listing.functions) {
    for (const Listing::Part& part : of_instructions ? function.instructions : function.source) {
      for (const Listing::Row& row : part.rows) {
        absl::StrAppend(&csv, CsvField(function.name), ",", CsvField(row.file), ",", row.line, ",",
                        row.flat, ",", row.cum, ",", CsvField(Spaced(row.text)));
        if (of_instructions) absl::StrAppend(&csv, ",0x", absl::Hex(row.address));
        csv += "\n";
      }
    }
  }
  return csv;
}

}  // namespace profconv
