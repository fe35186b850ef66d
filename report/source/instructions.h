#ifndef PROFCONV_REPORT_SOURCE_INSTRUCTIONS_H_
#define PROFCONV_REPORT_SOURCE_INSTRUCTIONS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "report/source/listing.h"

namespace profconv {

// Gives each function the instructions around those that cost, wherever it was inlined too. An
// instruction has the own cost of the samples that stopped there in that function, and the total of
// those that passed. `tell` gets why some code cannot be shown.
void AddInstructions(const Profile& profile, size_t sample_type, BinaryStore& binaries,
                     absl::FunctionRef<void(const absl::Status&)> tell,
                     std::vector<Listing::Function>& functions);

}  // namespace profconv

#endif  // PROFCONV_REPORT_SOURCE_INSTRUCTIONS_H_
