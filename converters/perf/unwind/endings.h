#ifndef PROFCONV_CONVERTERS_PERF_UNWIND_ENDINGS_H_
#define PROFCONV_CONVERTERS_PERF_UNWIND_ENDINGS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "absl/strings/string_view.h"
#include "base/reason.h"

namespace profconv::perf {

// Counts stacks, and why they end early.
class Endings {
 public:
  enum class Cause : uint8_t {
    kDeeperThanCopy,
    kNotCopied,
    kMissingFile,
    kNoTable,
    kGeneratedCode,
    kBadRules,
    kUnmapped,
    k32BitTask,
    kArchitecture,
  };

  // Every stack is added, and then those that end early are added to one of the other two.
  void AddStack() { ++stacks_; }
  void AddEndOfFullCopy(size_t copy_size) {
    largest_copy_ = std::max(largest_copy_, copy_size);
    AddEnd(Cause::kDeeperThanCopy);
  }
  // `place` is the file or architecture.
  void AddEnd(Cause cause, absl::string_view place = "") { ++ends_[cause][std::string(place)]; }

  void Merge(const Endings& other);

  // One line with shares, causes and remedies. Empty if hardly any stack ended early.
  std::string Describe() const;
  Reason reason() const;

 private:
  uint64_t stacks_ = 0;
  size_t largest_copy_ = 0;
  std::map<Cause, std::map<std::string, uint64_t>> ends_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_UNWIND_ENDINGS_H_
