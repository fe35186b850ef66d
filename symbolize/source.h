#ifndef PROFCONV_SYMBOLIZE_SOURCE_H_
#define PROFCONV_SYMBOLIZE_SOURCE_H_

// The one symbol interface: a source takes a mapping and a sorted batch of addresses, and gives
// frames or a reason. ApplySources does all the rest.

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "base/concurrency/executor.h"
#include "base/diagnostics.h"
#include "profile/profile.h"
#include "symbolize/answers.h"
#include "symbolize/failure.h"
#include "symbolize/symbolize.h"

namespace profconv {

// The addresses of one mapping that still lack names.
struct Batch {
  const Mapping* mapping = nullptr;       // One of the profile's. Null for locations without any.
  std::vector<RuntimeAddress> addresses;  // Ascending and distinct. Never empty.

  // For the source to fill in.
  Answers answers;  // By index into `addresses`.
  Failure failure;  // Why some have no answer. A source leaves it alone if the batch is not its.
};

struct SourceContext {
  const Profile& profile;
  const SymbolizeOptions& options;
  Executor& executor;
  Diagnostics& diagnostics;  // For what a Failure cannot say. Not for use inside executor.For.
};

class SymbolSource {
 public:
  virtual ~SymbolSource() = default;

  // Answers what it can of `batches`. An error ends symbolization; a missing name is not one.
  virtual absl::Status Resolve(const SourceContext& context, absl::Span<Batch> batches) = 0;
};

// Asks each source in turn for the addresses that those before it left, and writes the frames into
// the profile: demangled, each function once, with the mappings' has_ flags set. Then it tells
// `diagnostics` what stays unnamed and why.
//
// One call of one of `sources` gets all the mappings of one file, and calls for different files run
// at once. After them options.last_source, if any, is called once, on the caller's thread, with all
// that is left.
//
// `check` is called once `sources` are done. If it fails, the profile stays as it was.
absl::Status ApplySources(absl::Span<SymbolSource* const> sources,
                          absl::FunctionRef<absl::Status()> check, const SymbolizeOptions& options,
                          Profile& profile, Diagnostics& diagnostics);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_SOURCE_H_
