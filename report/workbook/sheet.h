#ifndef PROFCONV_REPORT_WORKBOOK_SHEET_H_
#define PROFCONV_REPORT_WORKBOOK_SHEET_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "base/sink.h"

namespace profconv {

// A table under a title, with charts of it.
struct Sheet {
  enum class Format { kAmount, kShare, kRatio };

  struct Column {
    std::string heading;
    Format format = Format::kAmount;
  };

  struct Row {
    std::string name;             // Ignored in a sheet without `name_heading`.
    std::vector<double> numbers;  // One for each column.
  };

  // Each column is a series. Bars go by the rows' names, and lines by the first column.
  struct Chart {
    enum class Kind { kBars, kLines };

    Kind kind;
    std::string title;
    size_t first_column;
    size_t columns;
    size_t rows;
  };

  std::string name;  // A constant, which has none of the signs that Excel forbids here.
  std::string title;
  std::string name_heading;
  std::vector<Column> columns;
  std::vector<Row> rows;
  std::vector<Chart> charts;
};

// The same sheets give the same bytes. Fails with kUnimplemented in a build without libxlsxwriter.
absl::Status WriteSheets(absl::Span<const Sheet> sheets, Sink& sink);

}  // namespace profconv

#endif  // PROFCONV_REPORT_WORKBOOK_SHEET_H_
