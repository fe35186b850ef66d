#ifndef PROFCONV_PROFILE_MERGE_MERGE_MAPPINGS_H_
#define PROFCONV_PROFILE_MERGE_MERGE_MAPPINGS_H_

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "profile/profile.h"

namespace profconv {

enum class Placing {
  kMovable,  // A file: the offset in it says which code an address is.
  kSparse,   // The addresses that happened to be sampled, of a JIT or a virtual machine.
  kFixed,    // The rest, such as the kernel, which are named by their run-time addresses.
};

// The mappings of a sum of profiles: one for each segment of each binary.
class MappingMerger {
 public:
  explicit MappingMerger(Profile& sum) : sum_(sum) {}

  // Adds the mappings of `input`, whose strings are already the sum's, and makes its locations
  // refer to the sum's mappings, at their addresses.
  void Add(Profile& input);

  // Marks the files whose locations were moved, here or before. The marks that the inputs came with
  // are replaced, since a file may have gone by another path there.
  void Finish();

 private:
  // With the build ID, path, file offset, and start or size. What need not be equal is 0.
  using Key = std::tuple<Placing, StringId, StringId, uint64_t, uint64_t>;

  struct Place {
    MappingId mapping;
    uint64_t shift;  // What to add to an address.
  };

  Place AddMapping(const Mapping& mapping);

  Profile& sum_;
  std::map<Key, MappingId> ids_;
  std::vector<bool> is_rebased_;
};

}  // namespace profconv

#endif  // PROFCONV_PROFILE_MERGE_MERGE_MAPPINGS_H_
