#include "report/workbook/sheet.h"

#ifdef PROFCONV_HAS_XLSXWRITER

#include <xlsxwriter.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/io/file.h"
#include "base/status.h"
#include "report/text/table.h"

namespace profconv {
namespace {

// The title, a blank row and the headings precede the table's rows.
constexpr lxw_row_t kHeadingRow = 2;
constexpr lxw_row_t kFirstRow = 3;

std::string CellText(absl::string_view text) {
  constexpr size_t kLongestText = 4000;  // Escaped, it is still within a cell's 32,767.
  // XML has no U+FFFE or U+FFFF.
  std::string cell = absl::StrReplaceAll(
      Fit(text, kLongestText), {{"\xef\xbf\xbe", "\\ufffe"}, {"\xef\xbf\xbf", "\\uffff"}});
  // A spreadsheet reads "_x0041_" as "A".
  for (size_t at = 0; (at = cell.find("_x", at)) != std::string::npos; ++at) {
    const size_t end = cell.find_first_not_of("0123456789abcdefABCDEF", at + 2);
    if (end != at + 6 || cell[end] != '_') continue;
    cell.insert(at, "_x005F");
    at += 6;
  }
  return cell;
}

class SheetWriter {
 public:
  explicit SheetWriter(lxw_workbook* book) : book_(book), bold_(workbook_add_format(book)) {
    format_set_bold(bold_);
    constexpr const char* kCodes[] = {"#,##0", "0.0%", "#,##0.00#"};  // By Sheet::Format.
    for (size_t i = 0; i < formats_.size(); ++i) {
      formats_[i] = workbook_add_format(book);
      format_set_num_format(formats_[i], kCodes[i]);
    }
  }

  void Write(const Sheet& sheet) {
    lxw_worksheet* page = workbook_add_worksheet(book_, sheet.name.c_str());
    if (page == nullptr) return Check(LXW_ERROR_MEMORY_MALLOC_FAILED);
    const lxw_col_t left = FirstColumn(sheet);
    const auto end = static_cast<lxw_col_t>(left + sheet.columns.size());
    const auto put = [&](lxw_row_t row, size_t column, absl::string_view text, lxw_format* format) {
      Check(worksheet_write_string(page, row, column, CellText(text).c_str(), format));
    };
    put(0, 0, sheet.title, bold_);
    if (left != 0) put(kHeadingRow, 0, sheet.name_heading, bold_);
    for (size_t i = 0; i < sheet.columns.size(); ++i) {
      put(kHeadingRow, left + i, sheet.columns[i].heading, bold_);
    }
    lxw_row_t at = kFirstRow;
    for (const Sheet::Row& row : sheet.rows) {
      if (left != 0) put(at, 0, row.name, nullptr);
      for (size_t i = 0; i < row.numbers.size(); ++i) {
        Check(worksheet_write_number(page, at, left + i, row.numbers[i],
                                     formats_[static_cast<size_t>(sheet.columns[i].format)]));
      }
      ++at;
    }
    if (left != 0) Check(worksheet_set_column(page, 0, 0, 48, nullptr));
    Check(worksheet_set_column(page, left, end - 1, 16, nullptr));
    worksheet_freeze_panes(page, kFirstRow, 1);
    constexpr lxw_row_t kRowsOfAChart = 30;
    for (size_t i = 0; i < sheet.charts.size() && !sheet.rows.empty(); ++i) {
      lxw_chart_options options = {};
      options.x_scale = options.y_scale = 2;
      Check(worksheet_insert_chart_opt(page, kFirstRow + i * kRowsOfAChart, end + 1,
                                       Draw(sheet, sheet.charts[i]), &options));
    }
  }

  // Keeps the first error.
  void Check(lxw_error error) { error_ = error_ == LXW_NO_ERROR ? error : error_; }
  lxw_error error() const { return error_; }

 private:
  static lxw_col_t FirstColumn(const Sheet& sheet) { return sheet.name_heading.empty() ? 0 : 1; }

  // Names reach a chart only as references to their cells.
  lxw_chart* Draw(const Sheet& sheet, const Sheet::Chart& wanted) {
    const bool is_bars = wanted.kind == Sheet::Chart::Kind::kBars;
    lxw_chart* chart =
        workbook_add_chart(book_, is_bars ? LXW_CHART_BAR : LXW_CHART_SCATTER_STRAIGHT);
    if (chart == nullptr) return nullptr;
    const char* name = sheet.name.c_str();
    const lxw_row_t last = kFirstRow + std::min(wanted.rows, sheet.rows.size()) - 1;
    for (size_t i = 0; i < wanted.columns; ++i) {
      const auto column = static_cast<lxw_col_t>(FirstColumn(sheet) + wanted.first_column + i);
      lxw_chart_series* series = chart_add_series(chart, nullptr, nullptr);
      if (series == nullptr) return nullptr;
      chart_series_set_categories(series, name, kFirstRow, 0, last, 0);
      chart_series_set_values(series, name, kFirstRow, column, last, column);
      chart_series_set_name_range(series, name, kHeadingRow, column);
    }
    chart_title_set_name(chart, wanted.title.c_str());
    if (is_bars) chart_axis_set_reverse(chart->y_axis);  // The largest at the top.
    if (wanted.columns == 1) chart_legend_set_position(chart, LXW_CHART_LEGEND_NONE);
    return chart;
  }

  lxw_workbook* book_;
  lxw_format* bold_;
  std::array<lxw_format*, 3> formats_ = {};
  lxw_error error_ = LXW_NO_ERROR;
};

}  // namespace

absl::Status WriteSheets(absl::Span<const Sheet> sheets, Sink& sink) {
  // The library writes only to a path, so it gets that of a file without a name.
  ASSIGN_OR_RETURN(const UniqueFd file, OpenTemporaryFile());
  const std::string path = absl::StrCat("/proc/self/fd/", file.get());
  lxw_workbook_options options = {};
  options.tmpdir = std::getenv("TMPDIR");
  if (options.tmpdir != nullptr && *options.tmpdir == '\0') options.tmpdir = nullptr;
  lxw_workbook* book = workbook_new_opt(path.c_str(), &options);
  if (book == nullptr) return absl::ResourceExhaustedError("no memory is left for the workbook");
  lxw_doc_properties properties = {};
  properties.created = 315'532'800;  // 1980, as in the archive's own dates. 0 would mean now.
  SheetWriter writer(book);
  writer.Check(workbook_set_properties(book, &properties));
  for (const Sheet& sheet : sheets) writer.Write(sheet);
  writer.Check(workbook_close(book));
  if (writer.error() != LXW_NO_ERROR) {
    return absl::InternalError(absl::StrCat("the workbook cannot be made in the temporary folder: ",
                                            lxw_strerror(writer.error())));
  }
  ASSIGN_OR_RETURN(const auto mapped, MappedFile::FromDescriptor(file.get(), "the workbook"));
  return sink.Write(mapped->bytes());
}

}  // namespace profconv

#else

namespace profconv {

absl::Status WriteSheets(absl::Span<const Sheet> /*sheets*/, Sink& /*sink*/) {
  return absl::UnimplementedError(
      "this build writes no workbooks: it was made without libxlsxwriter");
}

}  // namespace profconv

#endif
