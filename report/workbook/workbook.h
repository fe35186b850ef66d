#ifndef PROFCONV_REPORT_WORKBOOK_WORKBOOK_H_
#define PROFCONV_REPORT_WORKBOOK_WORKBOOK_H_

#include "absl/status/status.h"
#include "base/diagnostics.h"
#include "base/sink.h"
#include "profile/profile.h"
#include "report/top.h"

namespace profconv {

// Writes ComputeTop's figures as an .xlsx workbook with charts: the groups' totals, the hottest
// functions for each group and averaged, by own and by total cost, and each group's cost over time
// if the profile has a timeline. A name is always text, never a formula.
//
// A `limit` of 0 is as many rows as stay quick to open, and an `every_nanos` of 0 is a step that
// suits the profile. Fails as ComputeTop does, and with the code kUnimplemented in a build without
// libxlsxwriter.
absl::Status WriteWorkbook(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                           const TopOptions& options = {});

}  // namespace profconv

#endif  // PROFCONV_REPORT_WORKBOOK_WORKBOOK_H_
