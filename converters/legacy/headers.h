#ifndef PROFCONV_CONVERTERS_LEGACY_HEADERS_H_
#define PROFCONV_CONVERTERS_LEGACY_HEADERS_H_

// How each format starts.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "base/io/byte_reader.h"

namespace profconv::legacy {

enum class TextKind { kHeap, kJemalloc, kCounts, kContention, kThreadz, kJavaHeap, kSymbols };

// The format whose first line this is. The line has no blanks around it.
std::optional<TextKind> KindOfHeader(absl::string_view line);

// The five words that start a binary CPU profile.
struct CpuHeader {
  static constexpr size_t kWords = 5;
  static constexpr size_t kMaxSize = kWords * sizeof(uint64_t);

  static std::optional<CpuHeader> Parse(absl::string_view start);

  // Word number `index` of bytes that the caller has checked.
  uint64_t Word(absl::string_view bytes, size_t index) const {
    const char* at = &bytes[index * word_size];
    return word_size == 8 ? Load<uint64_t>(at, order) : Load<uint32_t>(at, order);
  }

  size_t word_size = 8;
  ByteOrder order = ByteOrder::kLittle;
  bool is_java = false;
  uint64_t period_micros = 0;
};

}  // namespace profconv::legacy

#endif  // PROFCONV_CONVERTERS_LEGACY_HEADERS_H_
