#ifndef PROFCONV_BASE_JSON_MATCHER_H_
#define PROFCONV_BASE_JSON_MATCHER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/json/pattern.h"
#include "base/json/tokens.h"

namespace profconv::json {

// Follows a document in a pattern. It has cache lines of its own, since another thread parses.
class alignas(128) Matcher {
 public:
  Matcher(const Pattern& root, size_t max_depth) : next_(&root), max_depth_(max_depth) {}

  // Takes the next tokens, and gives false if there is a problem.
  bool Match(const Tokens& tokens);

  // Only the first counts.
  void Fail(absl::string_view problem) {
    if (problem_.empty()) problem_ = std::string(problem);
  }

  const std::string& problem() const { return problem_; }
  uint64_t byte_of_problem() const { return byte_of_problem_; }
  bool is_in_outermost_array() const { return depth_ == 1 && root_is_array_; }

 private:
  struct Container {
    const Pattern* pattern;
    const Pattern* items;    // Null in an object.
    const Pattern* lenient;  // The innermost that takes mismatches.
  };

  static const Pattern* Resolve(const Pattern* pattern);
  static bool WantsObject(const Pattern& pattern);
  static bool AsksNothing(const Pattern& pattern);
  const Pattern* Lenient(const Pattern& pattern) const;
  void Mismatch(const Pattern& pattern, absl::string_view what);
  void Key(absl::string_view key);
  void Take(const Scalar& value);
  void Open(bool is_array);
  void Close();

  const Pattern* next_;          // For the coming value, which is skipped if this is null.
  std::vector<Container> open_;  // Those that are not skipped.
  size_t depth_ = 0;
  const size_t max_depth_;
  bool root_is_array_ = false;
  std::string problem_;
  uint64_t byte_of_problem_ = 0;
};

}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_MATCHER_H_
