#ifndef PROFCONV_CONVERTERS_LEGACY_READERS_JAVA_H_
#define PROFCONV_CONVERTERS_LEGACY_READERS_JAVA_H_

// What the heap, contention and CPU profiles of Java's agent share. Their stacks hold keys, which a
// table at the end names:
//
//   7048 1 @ 0x03 0x04
//   0x03 com.example.Cart.add (Cart.java:17)

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "converters/legacy/readers/formats.h"
#include "converters/legacy/values.h"

namespace profconv::legacy {

using JavaFigures = absl::FunctionRef<Values(int64_t value, int64_t count, std::vector<Label>&)>;

// Reads the rows, and then the names.
void ReadJavaRows(Conversion& conversion, JavaFigures convert);

// Reads the names. No location keeps its key, which a symbolizer would take for an address.
void ReadJavaNames(Conversion& conversion);

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_READERS_JAVA_H_
