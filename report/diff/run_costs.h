#ifndef PROFCONV_REPORT_DIFF_RUN_COSTS_H_
#define PROFCONV_REPORT_DIFF_RUN_COSTS_H_

#include <cstddef>
#include <vector>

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

  void Scale(double factor);
};

// Adds the functions' names to `names`.
RunCosts MeasureRun(const Profile& profile, size_t sample_type, bool cum, StringTable& names,
                    Diagnostics& diagnostics);

}  // namespace profconv

#endif  // PROFCONV_REPORT_DIFF_RUN_COSTS_H_
