#include "unwind/step/power_frames.h"

#include "symbolize/locate/binary.h"
#include "unwind/step/code.h"

namespace profconv::unwind {
namespace {

constexpr uint8_t kStackPointer = 1;
}  // namespace

PowerFrames::PowerFrames(const Binary& binary)
    : binary_(binary),
      table_(SectionOf(binary, binary.eh_frame()), SectionOf(binary, binary.eh_frame_hdr())) {}

PowerFrames::Link PowerFrames::LinkAt(FileOffset offset) const {
  const std::optional<ElfAddress> address = binary_.ToElfAddress(offset);
  const std::optional<Row> row = address ? table_.Find(*address) : std::nullopt;
  if (!row || row->cfa.kind != Rule::Kind::kRegister) return Link::kUnknown;
  if (row->cfa.base == kStackPointer && row->cfa.offset == 0) return Link::kFrameless;
  return row->columns[row->return_column].kind == Rule::Kind::kAtCfa ? Link::kSaved
                                                                     : Link::kUnsaved;
}

}  // namespace profconv::unwind
