#include "unwind/step/row_cache.h"

#include <algorithm>
#include <optional>

namespace profconv::unwind {
namespace {

// About 8 and 4 MiB.
constexpr size_t kMostRows = 110'000;
constexpr size_t kMostGeneralRows = 3'000;

std::optional<CompactRow> AsSimple(const Row& row, unsigned stack_pointer, int64_t word_size) {
  CompactRow simple = {CompactRow::Kind::kSimple, static_cast<uint8_t>(row.cfa.base),
                       row.return_column, 0, static_cast<int32_t>(row.cfa.offset)};
  if (row.is_signal || row.cfa.kind != Rule::Kind::kRegister ||
      simple.cfa_register != row.cfa.base || simple.cfa_offset != row.cfa.offset) {
    return std::nullopt;
  }
  for (unsigned column = 0; column < Row::kColumns; ++column) {
    const Rule& rule = row.columns[column];
    if (rule.kind == Rule::Kind::kSame) continue;
    if (column == stack_pointer) {
      if (rule.kind == Rule::Kind::kCfa && rule.offset == 0) continue;  // Go spells this out.
      return std::nullopt;
    }
    const auto words = static_cast<int16_t>(rule.offset / word_size);
    if (rule.kind != Rule::Kind::kAtCfa || words * word_size != rule.offset ||
        simple.saved_count == CompactRow::kMostSaved) {
      return std::nullopt;
    }
    simple.saved_columns[simple.saved_count] = column;
    simple.saved_words[simple.saved_count++] = words;
  }
  return simple;
}

// glibc's lazy binding on AArch64 leaves out of its CFA the two words that the PLT pushed, which
// shows in a return address that is saved above the CFA.
void IncludePushOfPlt(CompactRow& row) {
  for (int i = 0; i < row.saved_count; ++i) {
    if (row.saved_columns[i] != row.return_column || row.saved_words[i] != 1) continue;
    row.cfa_offset = static_cast<int32_t>(int64_t{16} + row.cfa_offset);
    for (int16_t& words : row.saved_words) words = static_cast<int16_t>(words - 2);
  }
}

FrameSetUp FindFrameSetUp(const InstructionSet& instructions, const Instruction& place,
                          bool is_interrupted) {
  constexpr size_t kLargestFunction = 64 << 10;
  const size_t end = std::min(place.at + (is_interrupted ? 0 : 1), place.code.size());
  const size_t size = std::min(end, kLargestFunction);
  const absl::string_view before = place.code.substr(end - size, size);
  const std::optional<size_t> at = instructions.LastFrameSetUp(before);
  if (!at) return {};
  return {static_cast<uint32_t>(size - *at), !instructions.MayLeaveFrame(before.substr(*at))};
}

}  // namespace

const CompactRow& RowCache::Add(Key key, const Code& code, RuntimeAddress address,
                                bool is_interrupted) {
  if (rows_.size() >= kMostRows || general_rows_.size() >= kMostGeneralRows) {
    rows_.clear();
    general_rows_.clear();
  }
  CompactRow& compact = rows_[key];
  const std::optional<Instruction> place = code.Locate(address);
  if (!place) return compact;
  if (const std::optional<Row> row = code.module->RowAt(*place, is_interrupted)) {
    compact = Compact(*row);
  } else {
    compact.set_up = FindFrameSetUp(*instructions_, *place, is_interrupted);
  }
  return compact;
}

CompactRow RowCache::Compact(const Row& row) {
  if (row.switches_stacks) return {CompactRow::Kind::kOtherStack};
  if (row.columns[row.return_column].kind == Rule::Kind::kUndefined) {
    return {CompactRow::Kind::kOutermost};
  }
  const InstructionSet::Convention& convention = instructions_->convention();
  if (std::optional<CompactRow> simple =
          AsSimple(row, convention.stack_pointer, convention.word_size)) {
    if (convention.link_register && simple->cfa_register == convention.stack_pointer) {
      IncludePushOfPlt(*simple);
    }
    return *simple;
  }
  CompactRow compact = {CompactRow::Kind::kGeneral};
  compact.general = &general_rows_.emplace_back(row);
  return compact;
}

}  // namespace profconv::unwind
