#ifndef PROFCONV_CONVERTERS_LEGACY_DRAFT_H_
#define PROFCONV_CONVERTERS_LEGACY_DRAFT_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/containers/hash_index.h"
#include "profile/builder.h"
#include "profile/profile.h"

namespace profconv::legacy {

// What the numbers in a stack are.
enum class Addresses {
  kReturns,          // Return addresses.
  kLeafThenReturns,  // The instruction that was running, and then return addresses.
  kInstructions,     // Their writer has already taken one from each return address.
  kKeys,             // Numbers that the file names later.
};

// A profile that is being read. Maps and most names follow the samples, so each address has one
// location, which gets its mapping and lines afterwards.
class Draft {
 public:
  explicit Draft(Profile& profile) : profile_(profile), builder_(profile) {}

  // Leaf first. Address zero is no frame. The result lives until the next call.
  absl::Span<const LocationId> Locate(absl::Span<const uint64_t> stack, Addresses kind);

  // Adds to the sample with this stack and these labels, and gives its index. `values` has at least
  // one for each sample type.
  size_t AddSample(absl::Span<const LocationId> stack, absl::Span<const int64_t> values,
                   absl::Span<const Label> labels = {});

  Line MakeLine(absl::string_view name, absl::string_view system_name, absl::string_view file = "",
                int64_t line = 0);

  void SetPeriod(absl::string_view type, absl::string_view unit, int64_t period);

  // Appends `thread` and, if there is a name, `thread_name`.
  void AddThreadLabels(int64_t id, absl::string_view name, std::vector<Label>& labels);

 private:
  struct AddressHash {
    size_t operator()(uint64_t address) const { return HashWord(0, address); }
  };

  Profile& profile_;
  ProfileBuilder builder_;
  absl::flat_hash_map<uint64_t, LocationId, AddressHash> locations_;
  std::vector<LocationId> stack_;
};

// Lets `edit` take frames out of each stack. Samples that become equal are merged, and locations
// that are no longer used go. No sample may be added to the profile's Draft afterwards.
void EditStacks(Profile& profile, absl::FunctionRef<void(std::vector<LocationId>&)> edit);

// The same without an edit.
void DropUnusedLocations(Profile& profile);

// Unwinders that start in a signal handler may find the running instruction a second time, as if it
// were its own caller.
void DropRepeatedLeaf(const LocationTable& locations, std::vector<LocationId>& stack);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_DRAFT_H_
