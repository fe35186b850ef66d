#include "unwind/step/code.h"

#include <elf.h>

#include "absl/strings/match.h"
#include "symbolize/locate/binary.h"
#include "symbolize/locate/paths.h"

namespace profconv::unwind {

FrameSection SectionOf(const Binary& binary, const Binary::Table& table) {
  FrameSection section = {table.bytes, table.address, binary.file().order()};
  section.address_size = binary.file().is_64_bit() ? 8 : 4;
  if (binary.machine() == EM_PPC64 || binary.machine() == EM_PPC) {
    constexpr uint8_t kLinkRegister = 65;
    section.far_return_column = kLinkRegister;
  }
  return section;
}

const Runtimes& Module::runtimes() const {
  std::call_once(runtimes_once_, [&] { runtimes_ = Runtimes::Of(binary_.file()); });
  return runtimes_;
}

bool Module::has_code() const { return !binary_.file().is_debug_only(); }

std::optional<Instruction> Module::Locate(FileOffset offset, FileOffset start,
                                          uint64_t size) const {
  const std::optional<ElfAddress> address = binary_.ToElfAddress(offset, start, size);
  if (!address) return std::nullopt;
  const ElfFile& file = binary_.file();
  if (file.is_debug_only()) return Instruction{*address};
  for (const ElfFile::Section& section : file.sections()) {
    const uint64_t at = *address - section.address;
    if (!section.is_code() || at >= section.bytes.size()) continue;
    const bool is_plt = absl::StartsWith(section.name, ".plt") || section.name == ".iplt";
    return Instruction{*address, section.bytes, at, is_plt};
  }
  for (const ElfFile::Segment& segment : file.segments()) {
    const uint64_t at = *address - segment.address;
    const absl::string_view code = segment.is_code() ? file.BytesAt(segment.address) : "";
    if (at < code.size()) return Instruction{*address, code, at};
  }
  return Instruction{*address};
}

std::optional<Row> Module::RowAt(const Instruction& place, bool is_interrupted) const {
  // Before the tables, since those of some AArch64 kernels skip the interrupted function.
  if (instructions_.IsSignalReturn(place.code, place.at + (is_interrupted ? 0 : 1))) {
    return instructions_.SignalRow();
  }
  if (std::optional<Row> row = eh_frame().Find(place.address)) return row;
  if (place.is_in_plt && is_interrupted) return instructions_.PltRow(place.code, place.at);
  if (std::optional<Row> row = debug_frame().Find(place.address)) {
    row->switches_stacks = runtimes().SwitchesStacks(place.address);
    return row;
  }
  if (is_interrupted) {
    // During a system call, the program counter is past it.
    if (instructions_.IsSignalReturn(place.code, place.at - 1)) return instructions_.SignalRow();
    // The first instruction of .init or .fini is often sampled, as it faults their page in.
    if (place.at == 0 && !place.code.empty() && !IsInEntryCode(place.address)) {
      return instructions_.FramelessRow(0);
    }
    if (auto row = instructions_.PrologueOrEpilogueRow(place.code, place.at)) return row;
  }
  if (!IsInEntryCode(place.address)) return std::nullopt;
  Row outermost = instructions_.FramelessRow(0);
  outermost.columns[outermost.return_column] = {Rule::Kind::kUndefined};
  return outermost;
}

const FrameTable& Module::eh_frame() const {
  std::call_once(eh_frame_once_, [&] {
    eh_frame_ = std::make_unique<FrameTable>(SectionOf(binary_, binary_.eh_frame()),
                                             SectionOf(binary_, binary_.eh_frame_hdr()));
  });
  return *eh_frame_;
}

const FrameTable& Module::debug_frame() const {
  std::call_once(debug_frame_once_, [&] {
    FrameSection section = SectionOf(binary_, {ElfAddress(), binary_.debug_frame().bytes});
    section.is_debug_frame = true;
    debug_frame_ = std::make_unique<FrameTable>(section);
  });
  return *debug_frame_;
}

// A process starts in a few instructions of the dynamic linker's that have no table, and no caller.
bool Module::IsInEntryCode(ElfAddress address) const {
  constexpr uint64_t kEntryCodeSize = 64;
  if (IsInjectedCode(binary_.recorded_path())) return false;  // Its entry is its one function.
  ByteReader header = binary_.file().Reader(binary_.file().bytes());
  header.Seek(offsetof(Elf64_Ehdr, e_entry));
  const ElfAddress entry(binary_.file().Word(header));
  return address - entry < kEntryCodeSize && !eh_frame().Find(entry);
}

}  // namespace profconv::unwind
