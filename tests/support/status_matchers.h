#ifndef PROFCONV_TESTS_SUPPORT_STATUS_MATCHERS_H_
#define PROFCONV_TESTS_SUPPORT_STATUS_MATCHERS_H_

// Assertions and matchers for both absl::Status and absl::StatusOr:
//
//   ASSERT_OK_AND_ASSIGN(Input input, Input::Open(path));
//   EXPECT_THAT(input.Peek(2), IsOkAndHolds("ab"));
//   EXPECT_THAT(ReadProfile(input), FailsWith("cut short"));
//   EXPECT_THAT(Input::Open("gone"), StatusIs(absl::StatusCode::kNotFound, StartsWith("gone: ")));

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#define ASSERT_OK(expression) ASSERT_EQ(::profconv::StatusOf(expression), ::absl::OkStatus())
#define EXPECT_OK(expression) EXPECT_EQ(::profconv::StatusOf(expression), ::absl::OkStatus())

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define PROFCONV_ASSERT_OK_AND_ASSIGN(result, target, expression)         \
  auto result = (expression);                                             \
  ASSERT_TRUE(result.ok()) << #expression " failed: " << result.status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define ASSERT_OK_AND_ASSIGN(target, expression) \
  PROFCONV_ASSERT_OK_AND_ASSIGN(PROFCONV_JOIN(macro_result_, __LINE__), target, expression)

namespace profconv {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, negation ? "is an error" : "is OK") {
  *result_listener << "with the status " << StatusOf(arg);
  return arg.ok();
}

MATCHER_P(IsOkAndHolds, value, "") {
  if (arg.ok()) return ::testing::ExplainMatchResult(value, *arg, result_listener);
  *result_listener << "with the status " << arg.status();
  return false;
}

// An error whose message contains `text`.
MATCHER_P(FailsWith, text, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << "with the status " << status;
  return !status.ok() && status.message().find(text) != absl::string_view::npos;
}

// `message` is a string or a matcher of one.
MATCHER_P2(StatusIs, code, message, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << "with the status " << status;
  return status.code() == code && ::testing::Value(std::string(status.message()), message);
}

}  // namespace profconv

#endif  // PROFCONV_TESTS_SUPPORT_STATUS_MATCHERS_H_
