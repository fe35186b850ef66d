#ifndef PROFCONV_CONVERTERS_COUNT_TYPE_H_
#define PROFCONV_CONVERTERS_COUNT_TYPE_H_

#include <string>

namespace profconv {

// What the counts of an input mean, where the input does not say: its one sample type.
struct CountType {
  std::string name = "samples";
  std::string unit = "count";

  bool is_default() const { return name == "samples" && unit == "count"; }
};

}  // namespace profconv

#endif  // PROFCONV_CONVERTERS_COUNT_TYPE_H_
