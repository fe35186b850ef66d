#include "symbolize/native/elf/plt.h"

#include <elf.h>

#include <map>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "symbolize/native/elf/relocation.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv {
namespace {

using Section = ElfFile::Section;

bool IsPlt(const Section& section) {
  return (absl::StartsWith(section.name, ".plt") || section.name == ".iplt") &&
         !section.bytes.empty();
}

// What 32-bit x86 code keeps in %ebx.
std::optional<ElfAddress> GotAddress(const ElfFile& file) {
  const Section* dynamic = file.FindSectionOfType(SHT_DYNAMIC);
  for (ByteReader reader = file.Reader(dynamic != nullptr ? dynamic->bytes : "");
       !reader.empty();) {
    const uint64_t tag = file.Word(reader);
    const ElfAddress value(file.Word(reader));
    if (tag == DT_PLTGOT) return value;
  }
  return std::nullopt;
}

// The slot of a "jmp *SLOT" with which `code` starts. `code` is a part of the section.
std::optional<ElfAddress> JumpSlot(const ElfFile& file, const Section& section,
                                   absl::string_view& code) {
  absl::ConsumePrefix(&code, "\xf2");  // bnd
  const bool is_32_bit = file.machine() == EM_386;
  const bool uses_ebx = is_32_bit && absl::StartsWith(code, "\xff\xa3");
  if (code.size() < 6 || !(uses_ebx || absl::StartsWith(code, "\xff\x25"))) return std::nullopt;
  const auto operand = Load<uint32_t>(code.data() + 2);
  const auto distance = static_cast<int32_t>(operand);
  code.remove_prefix(6);
  if (!is_32_bit) return section.address + (code.data() - section.bytes.data()) + distance;
  if (!uses_ebx) return ElfAddress(operand);
  const std::optional<ElfAddress> got = GotAddress(file);
  return got ? std::optional(*got + distance) : std::nullopt;
}

std::optional<ElfAddress> X86Slot(const ElfFile& file, const Section& section, uint64_t offset) {
  // A stub that is only a jump and padding takes 8 bytes, and any other 16.
  absl::string_view code = section.bytes.substr(offset / 8 * 8, 8);
  std::optional<ElfAddress> slot = JumpSlot(file, section, code);
  if (slot && absl::EndsWith(code, "\x90")) return slot;
  code = section.bytes.substr(offset / 16 * 16, 16);
  absl::ConsumePrefix(&code, "\xf3\x0f\x1e\xfa");                                    // endbr64
  absl::ConsumePrefix(&code, "\xf3\x0f\x1e\xfb");                                    // endbr32
  if (absl::StartsWith(code, "\x41\xbb") && code.size() > 6) code.remove_prefix(6);  // mold's mov
  if ((slot = JumpSlot(file, section, code))) return slot;
  // Where .plt.sec has the jumps, the half in .plt only pushes the number of its relocation.
  const Section* table = file.FindSection(".rela.plt");
  if (table == nullptr || code.size() < 5 || code[0] != '\x68') return std::nullopt;
  const uint32_t index = Load<uint32_t>(code.data() + 1);
  if (index >= Relocation::Count(file, *table)) return std::nullopt;
  return Relocation::At(file, *table, index).place;
}

// A stub is "[bti c] adrp x16, PAGE; ldr x17, [x16, OFFSET]; ...; br x17".
std::optional<ElfAddress> Arm64Slot(const Section& section, uint64_t offset) {
  constexpr uint32_t kBranch = 0xd61f0220;
  constexpr uint32_t kNop = 0xd503201f;
  constexpr uint32_t kLandingPad = 0xd503245f;
  constexpr int kLongestStub = 8;
  const auto instruction = [&](uint64_t at) {
    return at + 4 <= section.bytes.size() ? Load<uint32_t>(section.bytes.data() + at) : 0;
  };
  uint64_t at = offset / 4 * 4;
  if (instruction(at) == kNop) return std::nullopt;
  for (int steps = 0; at > 0 && instruction(at - 4) != kBranch && instruction(at - 4) != kNop;
       at -= 4) {
    if (++steps > kLongestStub) return std::nullopt;
  }
  if (instruction(at) == kLandingPad) at += 4;
  const uint32_t adrp = instruction(at);
  const uint32_t load = instruction(at + 4);
  if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211) return std::nullopt;
  // The distance in pages has 21 bits and a sign, with the lowest two kept apart.
  const uint64_t bits = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
  const uint64_t pages = (bits ^ 0x100000) - 0x100000;
  const uint64_t page = ((section.address + at).value() >> 12) + pages;
  return ElfAddress((page << 12) + uint64_t{load >> 10 & 0xfff} * 8);
}

// A stub is "add ip, pc, #A; add ip, ip, #B; [add ip, ip, #C;] ldr pc, [ip, #D]!".
std::optional<ElfAddress> Arm32Slot(const Section& section, uint64_t offset) {
  constexpr uint32_t kAddToPc = 0xe28fc;
  constexpr uint32_t kAddToIp = 0xe28cc;
  constexpr uint32_t kLoad = 0xe5bcf;
  constexpr uint64_t kLongestStub = 16;
  for (uint64_t back = 0; back < kLongestStub && back <= offset; back += 4) {
    const uint64_t start = offset / 4 * 4 - back;
    ByteReader stub(section.bytes.substr(start, kLongestStub));
    auto slot = static_cast<uint32_t>((section.address + start).value() + 8);
    uint32_t instruction = stub.U32();
    if (instruction >> 12 != kAddToPc) continue;
    do {
      // An operand is a byte, rotated right.
      const uint64_t twice = (instruction & 0xff) * 0x100000001;
      slot += static_cast<uint32_t>(twice >> (instruction >> 7 & 0x1e));
      instruction = stub.U32();
    } while (instruction >> 12 == kAddToIp);
    if (instruction >> 12 != kLoad || stub.position() <= back) break;
    return ElfAddress(slot + (instruction & 0xfff));
  }
  return std::nullopt;
}

std::optional<ElfAddress> SlotOf(const ElfFile& file, const Section& section, uint64_t offset) {
  switch (file.machine()) {
    case EM_386:
    case EM_X86_64:
      return X86Slot(file, section, offset);
    case EM_ARM:
      return Arm32Slot(section, offset);
    case EM_AARCH64:
      return Arm64Slot(section, offset);
    default:
      return std::nullopt;
  }
}

absl::string_view TargetName(const ElfFile& file, const ElfFile* debug_file, const Section& table,
                             const Relocation& relocation) {
  if (relocation.symbol == 0) {
    if (relocation.addend == 0) return {};
    // The addend is a function that picks the target, and has its name.
    const ElfAddress resolver(relocation.addend);
    SymbolMatcher matcher(absl::MakeConstSpan(&resolver, 1));
    matcher.Add(file);
    if (debug_file != nullptr && debug_file != &file) matcher.Add(*debug_file);
    return matcher.Matches()[0].name;
  }
  if (table.link >= file.sections().size()) return {};
  const SymbolTable symbols(file, file.sections()[table.link]);
  if (relocation.symbol >= symbols.size()) return {};
  return StringAt(symbols.strings(), symbols[relocation.symbol].name);
}

// Fills in the names of the slots.
void NameSlots(const ElfFile& file, const ElfFile* debug_file,
               std::map<ElfAddress, absl::string_view>& slots) {
  size_t unnamed = slots.size();
  // From the last table, which is .rela.plt and small.
  for (auto table = file.sections().rbegin(); table != file.sections().rend(); ++table) {
    if ((table->type != SHT_RELA && table->type != SHT_REL) || (table->flags & SHF_ALLOC) == 0) {
      continue;
    }
    // And from its end, since the many relative relocations come first.
    for (size_t i = Relocation::Count(file, *table); i > 0 && unnamed > 0; --i) {
      const Relocation relocation = Relocation::At(file, *table, i - 1);
      const auto slot = slots.find(relocation.place);
      if (slot == slots.end() || !slot->second.empty()) continue;
      slot->second = TargetName(file, debug_file, *table, relocation);
      --unnamed;
    }
  }
}

}  // namespace

std::vector<std::string> NamePltStubs(const ElfFile& file, const ElfFile* debug_file,
                                      absl::Span<const ElfAddress> addresses) {
  std::vector<std::string> names(addresses.size());
  std::vector<std::pair<size_t, ElfAddress>> slot_of;
  std::map<ElfAddress, absl::string_view> slots;
  for (const Section& section : file.sections()) {
    if (!IsPlt(section)) continue;
    for (size_t i = 0; i < addresses.size(); ++i) {
      const uint64_t offset = addresses[i] - section.address;
      if (offset >= section.bytes.size()) continue;
      const std::optional<ElfAddress> slot = SlotOf(file, section, offset);
      if (!slot) continue;
      slot_of.emplace_back(i, *slot);
      slots[*slot];
    }
  }
  NameSlots(file, debug_file, slots);
  for (const auto& [index, slot] : slot_of) {
    if (!slots[slot].empty()) names[index] = absl::StrCat(slots[slot], "@plt");
  }
  return names;
}

}  // namespace profconv
