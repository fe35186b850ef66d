#ifndef PROFCONV_UNWIND_STEP_ROW_CACHE_H_
#define PROFCONV_UNWIND_STEP_ROW_CACHE_H_

#include <array>
#include <cstdint>
#include <deque>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "profile/address.h"
#include "unwind/step/code.h"
#include "unwind/step/instruction_set.h"
#include "unwind/tables/row.h"

namespace profconv::unwind {

// A Row in a few bytes. Nearly all have a CFA at an offset from a register, and some registers
// stored near it.
struct CompactRow {
  enum class Kind : uint8_t {
    kNone,        // No table covers the code.
    kOutermost,   // It has no caller.
    kOtherStack,  // Its caller is on another stack.
    kSimple,
    kGeneral,
  };

  static constexpr int kMostSaved = 12;

  Kind kind = Kind::kNone;
  uint8_t cfa_register = 0;
  uint8_t return_column = 0;
  uint8_t saved_count = 0;
  int32_t cfa_offset = 0;
  std::array<uint8_t, kMostSaved> saved_columns = {};
  std::array<int16_t, kMostSaved> saved_words = {};  // From the CFA.
  FrameSetUp set_up;                                 // For kNone.
  const Row* general = nullptr;
};

// The rows that one thread has needed, by their place in a file, so that processes share them. It
// starts afresh when it is full.
class RowCache {
 public:
  explicit RowCache(const InstructionSet& instructions) : instructions_(&instructions) {}

  // The row lasts until the next call.
  const CompactRow& Find(const Code& code, RuntimeAddress address, bool is_interrupted) {
    if (code.module == nullptr) return no_row_;
    const Key key(code.module, code.ToFileOffset(address).value() << 1 | (is_interrupted ? 1 : 0));
    const auto found = rows_.find(key);
    return found != rows_.end() ? found->second : Add(key, code, address, is_interrupted);
  }

 private:
  using Key = std::pair<const Module*, uint64_t>;

  const CompactRow& Add(Key key, const Code& code, RuntimeAddress address, bool is_interrupted);
  CompactRow Compact(const Row& row);

  const InstructionSet* instructions_;
  CompactRow no_row_;
  absl::flat_hash_map<Key, CompactRow> rows_;
  std::deque<Row> general_rows_;
};

}  // namespace profconv::unwind

#endif  // PROFCONV_UNWIND_STEP_ROW_CACHE_H_
