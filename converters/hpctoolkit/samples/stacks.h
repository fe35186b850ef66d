#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_STACKS_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_STACKS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "converters/hpctoolkit/folder.h"
#include "converters/hpctoolkit/hpctoolkit.h"
#include "converters/hpctoolkit/tree.h"
#include "profile/builder.h"

namespace profconv::hpctoolkit {

// Turns contexts into stacks, and adds to the profile only the locations, functions and mappings
// that those need. A physical frame is a location. Its inlined procedures, and at finer detail its
// loops and its line, are that location's inlined frames.
class Stacks {
 public:
  Stacks(const Tree& tree, const Folder& folder, const HpctoolkitOptions& options,
         ProfileBuilder& builder);

  // The stack of a context's own cost, leaf first. Never empty. It lives until the next call.
  absl::Span<const LocationId> Of(ContextId context);

  // The frames and bytes of names made so far. A deep tree makes them quadratic in its size.
  uint64_t work() const { return work_; }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Node {
    ContextId physical = kRoot;   // Where its physical frame began, or kRoot if it is in none.
    ContextId procedure = kRoot;  // The same for its innermost procedure, which may be inlined.
    ContextId caller = kRoot;     // The parent of `physical`, or kRoot if that is in no frame.
    LocationId as_leaf = kNone;
    LocationId as_caller = kNone;
  };

  LocationId AddLocation(ContextId context, bool is_leaf);

  // The procedure that begins at a context. If it has no record, the context's place stands in.
  Procedure ProcedureAt(ContextId start) const;
  const Function& FunctionAt(ContextId start);

  // These append to `lines_`. `at` is where control is within the function, if that is known.
  void AddLine(Function function, const Place* at);
  void AddLoop(ContextId loop, const Place* at);
  void AddSourceLine(const Place& place);

  Function Invented(absl::string_view name, const Place& start);
  StringId FileOf(StringId file);
  MappingId MappingOf(StringId module);
  StringId Intern(absl::string_view text);

  const Tree& tree_;
  const Folder& folder_;
  const HpctoolkitDetail detail_;
  const DemangleStyle demangle_;
  ProfileBuilder& builder_;

  std::vector<Node> nodes_;  // By context.
  absl::flat_hash_map<ContextId, Function> functions_;
  std::vector<StringId> files_;      // By the tree's string.
  std::vector<MappingId> mappings_;  // The same.
  std::vector<LocationId> stack_;
  std::vector<Line> lines_;
  uint64_t work_ = 0;
};

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_STACKS_H_
