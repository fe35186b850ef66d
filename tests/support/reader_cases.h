#ifndef PROFCONV_TESTS_SUPPORT_READER_CASES_H_
#define PROFCONV_TESTS_SUPPORT_READER_CASES_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_replace.h"
#include "base/diagnostics.h"
#include "converters/reader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/profile_text.h"

namespace profconv {

// A row of a reader's table of tests.
struct ReaderCase {
  const char* what;
  std::string input;
  Stacks want;
  std::string warning = {};  // A part of the only one. If `want` is empty, of the error.
};

using ConvertFunction = absl::StatusOr<Profile> (*)(Input&, Diagnostics&, const ReadOptions&);

inline absl::StatusOr<Profile> ConvertBytes(ConvertFunction convert, std::string bytes,
                                            const ReadOptions& options = {}) {
  Input input = Input::FromBytes(std::move(bytes), "in");
  Diagnostics quiet;
  return convert(input, quiet, options);
}

inline void ExpectCases(ConvertFunction convert, const std::vector<ReaderCase>& cases,
                        StackStyle style = {}) {
  for (const ReaderCase& c : cases) {
    SCOPED_TRACE(c.what);
    Input input = Input::FromBytes(c.input, "in");
    CollectedDiagnostics said;
    const absl::StatusOr<Profile> profile = convert(input, said, {});
    if (c.want.empty()) {
      EXPECT_THAT(std::string(profile.status().message()),
                  testing::AllOf(testing::StartsWith("in"), testing::HasSubstr(c.warning)));
    } else if (!profile.ok()) {
      ADD_FAILURE() << profile.status();
    } else {
      EXPECT_EQ(StacksOf(*profile, style), c.want);
      EXPECT_EQ(said.warnings().size(), c.warning.empty() ? 0 : 1);
      EXPECT_THAT(said.warnings(), testing::Each(testing::HasSubstr(c.warning)));
    }
  }
}

// JSON in which ' stands for ".
inline std::string Json(absl::string_view text) { return absl::StrReplaceAll(text, {{"'", "\""}}); }

}  // namespace profconv

#endif  // PROFCONV_TESTS_SUPPORT_READER_CASES_H_
