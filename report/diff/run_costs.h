#ifndef PROFCONV_REPORT_DIFF_RUN_COSTS_H_
#define PROFCONV_REPORT_DIFF_RUN_COSTS_H_

#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/diagnostics.h"
#include "profile/profile.h"

namespace profconv {

// What each function cost in one run, and how much of that is chance.
struct RunCosts {
  struct Cost {
    StringId name;
    double value;
    double variance;  // By the number of its samples. 0 if the profile does not tell that.
  };

  std::vector<Cost> costs;  // Those that are not zero.
  double total = 0;
  bool has_counts = false;

  // The own costs of the functions that have enough samples to show how fast the machine ran. Empty
  // if the type is not one that its speed changes.
  absl::flat_hash_map<StringId, double> pacers;

  void Scale(double factor);
};

// The factor by which the pacers' costs changed together: the farthest from 1 that three in four of
// them reach. It is 1 if they disagree, or are fewer than three.
double SharedChange(const RunCosts& before, const RunCosts& after);

// Adds the functions' names to `names`.
RunCosts MeasureRun(const Profile& profile, size_t sample_type, bool cum, StringTable& names,
                    Diagnostics& diagnostics);

}  // namespace profconv

#endif  // PROFCONV_REPORT_DIFF_RUN_COSTS_H_
