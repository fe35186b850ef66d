#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_XML_METRIC_DB_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_XML_METRIC_DB_H_

// The files that hold the exact values of an XML database's threads. Each ".metric-db" is a matrix
// with a row for each context. hpcviewer merges them into one ".mdb".

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "converters/hpctoolkit/database.h"

namespace profconv::hpctoolkit {

// A view of one thread's file.
class Matrix {
 public:
  // `name` is for messages.
  static absl::StatusOr<Matrix> Parse(absl::string_view bytes, absl::string_view name);

  uint32_t rows() const { return rows_; }
  uint32_t columns() const { return columns_; }

  // Both must be in range. The value need not be finite.
  double at(uint32_t row, uint32_t column) const;

 private:
  uint32_t rows_ = 0;
  uint32_t columns_ = 0;
  absl::string_view values_;
};

// From "PROGRAM-RANK-THREAD-HOST-PID-N.metric-db". Empty for a name of another form.
Identity IdentityOfMetricDb(absl::string_view file_name);

struct MergedThread {
  Identity identity;
  absl::string_view bytes;  // Of its original file.
};

absl::StatusOr<std::vector<MergedThread>> SplitMergedFile(absl::string_view bytes,
                                                          absl::string_view name);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_XML_METRIC_DB_H_
