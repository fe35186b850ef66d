#ifndef PROFCONV_CONVERTERS_LEGACY_NAMES_RAW_SYMBOLS_H_
#define PROFCONV_CONVERTERS_LEGACY_NAMES_RAW_SYMBOLS_H_

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "converters/legacy/readers/formats.h"

namespace profconv::legacy {

// The table that starts what `google-pprof --raw` and `jeprof --raw` write. A marker line and a
// profile in any other format follow it.
//
//   --- symbol
//   binary=server
//   0x000000000040119a shop::Keep()<0000000000001180>--shop::Reserve(unsigned long)
//   ---
class RawSymbols {
 public:
  static RawSymbols Read(Source& source);

  // Names the locations that have no name yet. `has_running_leaf` says that the first address of a
  // stack is no return address.
  void Apply(Conversion& conversion, bool has_running_leaf) const;

  // The profiled program, or empty.
  const std::string& binary() const { return binary_; }

 private:
  std::string binary_;
  absl::flat_hash_map<uint64_t, std::string> names_;
};

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_NAMES_RAW_SYMBOLS_H_
