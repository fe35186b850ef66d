#ifndef PROFCONV_PROFILE_FILTER_FILTER_STEP_H_
#define PROFCONV_PROFILE_FILTER_FILTER_STEP_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/status.h"
#include "base/text.h"

namespace profconv {

// For messages: `focus "main"`.
inline std::string NameStep(absl::string_view option, absl::string_view expression) {
  return absl::StrCat(option, " \"", expression, "\"");
}

// One use of an option that takes an expression. `Test` is what that compiles to.
template <typename Test>
struct FilterStep {
  absl::string_view option;  // As FilterOptions names it: "focus".
  std::string expression;
  Test test;
  bool keeps_matches;

  // Says that the profile has no such thing: "frame", "label".
  void ReportNoMatch(absl::string_view thing, Diagnostics& diagnostics) const {
    const std::string message =
        Printable(absl::StrCat(NameStep(option, expression), " matches no ", thing));
    keeps_matches ? diagnostics.Warning(message) : diagnostics.Note(message);
  }
};

// Appends a step for each expression that is not empty.
template <typename Test>
absl::Status CompileSteps(absl::string_view option, const std::vector<std::string>& expressions,
                          bool keeps_matches, std::vector<FilterStep<Test>>& steps) {
  for (const std::string& expression : expressions) {
    if (expression.empty()) continue;
    absl::StatusOr<Test> test = Test::Compile(expression);
    if (!test.ok()) {
      return BadInput(NameStep(option, expression), "expected ", test.status().message());
    }
    steps.push_back({option, expression, *std::move(test), keeps_matches});
  }
  return absl::OkStatus();
}

}  // namespace profconv

#endif  // PROFCONV_PROFILE_FILTER_FILTER_STEP_H_
