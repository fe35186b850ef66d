#ifndef PROFCONV_REPORT_DIFF_DIFF_H_
#define PROFCONV_REPORT_DIFF_DIFF_H_

// What changed between runs of a program, whether that is a regression, and what keeps growing.
// docs/reference/reports.md has the rules.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/reason.h"
#include "profile/profile.h"
#include "report/text_style.h"

namespace profconv {

// A gate had neither sample counts nor several runs to tell growth from noise by.
inline constexpr Reason kNoiseUnknown = {"noise-unknown"};

struct DiffOptions {
  std::string sample_type;  // A name or an index. If empty, the first run's default.
  bool cum = false;         // Compare functions' costs with their callees', not their own.
  bool normalize = false;   // Scale each run to the mean total before, or in a series to the first.

  // A function has regressed if it grew by more than this part of its own cost before (0.1 is 10%)
  // and by more than its noise, and now has at least `min_share` of the total.
  std::optional<double> fail_above;
  double min_share = 0.01;
};

struct DiffTable {
  // Costs are means over the runs of a side.
  struct Row {
    std::string name;
    double before = 0;
    double after = 0;
    double noise = 0;  // Three standard errors of the change. 0 if unknown.
    bool has_regressed = false;

    double change() const { return after - before; }
  };

  DiffOptions options;  // With the name of the sample type that was chosen.
  std::string unit;
  size_t runs_before = 0;
  size_t runs_after = 0;
  Row total;
  std::vector<Row> rows;  // The largest change first, whatever its sign.
  size_t regressions = 0;

  // Of a gate between two runs: how many times as long the machine is taken to have needed for the
  // same work after. Verdicts allow for it, and the rows' figures do not.
  double pace = 1;
};

struct SeriesTable {
  struct Row {
    std::string name;
    double first = 0;
    double last = 0;
    size_t rises = 0;  // How often it grew from one run to the next.
  };

  DiffOptions options;
  std::string unit;
  size_t runs = 0;
  Row total;
  std::vector<Row> rows;  // The most rises first, and then the most growth.
};

// Runs of a program, in order. Of each it keeps only a cost for each function's name.
class Runs {
 public:
  explicit Runs(const DiffOptions& options = {});
  ~Runs();

  // Fails, and changes nothing, if the profile lacks the first run's sample type, or is for a gate
  // and has no samples. `name` is for messages.
  absl::Status Add(const Profile& profile, absl::string_view name, Diagnostics& diagnostics);

  // Compares the first `runs_before` with the rest. Fails if either side has none.
  absl::StatusOr<DiffTable> Compare(size_t runs_before, Diagnostics& diagnostics) const;

  // Fails if there are fewer than two.
  absl::StatusOr<SeriesTable> AsSeries() const;

 private:
  struct Costs;
  std::unique_ptr<Costs> costs_;
};

// Each writes the first `limit` rows, or all for 0, and in any case those that have regressed.
// Names stay text, in a terminal, a spreadsheet and a pull request alike.
std::string DiffAsText(const DiffTable& table, size_t limit = 0, const TextStyle& style = {});
std::string DiffAsMarkdown(const DiffTable& table, size_t limit = 0);
std::string DiffAsCsv(const DiffTable& table, size_t limit = 0);

std::string SeriesAsText(const SeriesTable& table, size_t limit = 0, const TextStyle& style = {});
std::string SeriesAsMarkdown(const SeriesTable& table, size_t limit = 0);
std::string SeriesAsCsv(const SeriesTable& table, size_t limit = 0);

// One line, or nothing if there is none: "2 functions regressed by more than 10%: lex +20.0%, ...".
std::string DescribeRegressions(const DiffTable& table);

}  // namespace profconv

#endif  // PROFCONV_REPORT_DIFF_DIFF_H_
