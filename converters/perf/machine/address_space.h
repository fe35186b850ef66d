#ifndef PROFCONV_CONVERTERS_PERF_MACHINE_ADDRESS_SPACE_H_
#define PROFCONV_CONVERTERS_PERF_MACHINE_ADDRESS_SPACE_H_

#include <memory>

#include "profile/address.h"

namespace profconv::perf {

struct Placement;

// What is left of a placement after later ones have covered parts of it.
struct Region {
  bool Contains(RuntimeAddress address) const { return start <= address && address < limit; }

  RuntimeAddress start;
  RuntimeAddress limit;
  const Placement* placement = nullptr;  // Null for memory that holds no code.
};

// The regions of a process at one moment, as a value. Copies share their memory, so a fork costs
// nothing and an mmap O(log n), while other threads go on reading earlier versions.
class AddressSpace {
 public:
  // Null if nothing is mapped there. The region lives as long as this version.
  const Region* Find(RuntimeAddress address) const;

  // The region replaces just what it overlaps.
  void Insert(const Region& region);

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_MACHINE_ADDRESS_SPACE_H_
