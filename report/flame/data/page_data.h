#ifndef PROFCONV_REPORT_FLAME_DATA_PAGE_DATA_H_
#define PROFCONV_REPORT_FLAME_DATA_PAGE_DATA_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/diagnostics.h"
#include "profile/profile.h"
#include "report/flame/data/column.h"
#include "report/flame/flame.h"

namespace profconv::flame {

// A profile as page/model/profile.js reads it.
struct PageData {
  std::string json;  // The type `Data` there. It is safe inside a script element.

  // The frames and the nodes (calls.h), the tracks (tracks.h), the cells' places, and the cells'
  // values of each sample type (cells.h).
  std::vector<Column> columns;
};

absl::StatusOr<PageData> PackPageData(const Profile& profile, Diagnostics& diagnostics,
                                      const FlameOptions& options);

}  // namespace profconv::flame

#endif  // PROFCONV_REPORT_FLAME_DATA_PAGE_DATA_H_
