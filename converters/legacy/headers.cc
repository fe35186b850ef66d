#include "converters/legacy/headers.h"

#include "converters/legacy/scanner.h"

namespace profconv::legacy {
namespace {

std::optional<TextKind> KindOfSection(Scanner line) {
  if (line.Take("symbol")) return TextKind::kSymbols;
  if (line.Take("heapz")) return TextKind::kJavaHeap;
  if (line.Take("contention") || line.Take("mutex")) return TextKind::kContention;
  if (line.Take("threadz") || line.Take("Thread ")) return TextKind::kThreadz;
  return std::nullopt;
}

}  // namespace

std::optional<TextKind> KindOfHeader(absl::string_view line) {
  Scanner scanner(line);
  if (scanner.Take("---")) return KindOfSection(scanner);
  if (scanner.Take("heap_v2/")) return TextKind::kJemalloc;
  const absl::string_view name = scanner.Word();
  if (!scanner.Take("profile:")) return std::nullopt;
  if (scanner.Take("total")) return TextKind::kCounts;
  return name == "heap" ? std::optional(TextKind::kHeap) : std::nullopt;
}

std::optional<CpuHeader> CpuHeader::Parse(absl::string_view start) {
  for (const size_t word_size : {4, 8}) {
    for (const ByteOrder order : {ByteOrder::kLittle, ByteOrder::kBig}) {
      if (start.size() < kWords * word_size) return std::nullopt;
      const auto word = [&](size_t i) { return CpuHeader{word_size, order}.Word(start, i); };
      if (word(0) == 0 && word(1) == 3 && word(2) <= 1 && word(4) == 0) {
        return CpuHeader{word_size, order, word(2) == 1, word(3)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace profconv::legacy
