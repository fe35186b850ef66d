#ifndef PROFCONV_SYMBOLIZE_KERNEL_SYMBOL_LIST_H_
#define PROFCONV_SYMBOLIZE_KERNEL_SYMBOL_LIST_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "profile/profile.h"
#include "symbolize/failure.h"
#include "symbolize/kernel/kallsyms_files.h"
#include "symbolize/locate/binary_finder.h"

namespace profconv {

// The kallsyms that serves for one kernel of a profile.
struct SymbolList {
  // The user's, else the running kernel's, else perf's cached copy, which comes second where it is
  // only for the kernel's own code. `kernel` is null if the profile has none. It is an error only
  // if the user's cannot be read.
  static absl::StatusOr<SymbolList> Find(const Profile& profile, const Mapping* kernel,
                                         KallsymsFiles::Extent extent, BinaryFinder& finder);

  SharedKallsyms symbols;  // Null if there is none.
  Failure failure;         // Why, or what it lacks.
  bool is_live = false;
  std::optional<uint64_t> shift;  // From a run-time address of the kernel to the listed one.
  bool is_of_same_boot = false;   // Then the modules too are where it has them.
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_KERNEL_SYMBOL_LIST_H_
