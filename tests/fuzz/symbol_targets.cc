// The targets that read binaries, symbol tables and names.

#include <elf.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/http/url.h"
#include "symbolize/demangle/demangle.h"
#include "symbolize/jit/jitdump.h"
#include "symbolize/jit/perf_map.h"
#include "symbolize/kernel/kallsyms.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/native/binary_frames.h"
#include "symbolize/native/dwarf/dwarf_frames.h"
#include "symbolize/native/elf/section_data.h"
#include "symbolize/native/go/go_table.h"
#include "symbolize/remote/reply.h"
#include "tests/fuzz/files.h"
#include "tests/fuzz/targets.h"
#include "unwind/step/unwinder.h"

namespace profconv::fuzz {
namespace {

// The parsers give views. Copying one lets the sanitizer see whether its bytes exist.
bool HasText(absl::string_view view) {
  return std::string(view).find_first_not_of('\0') != view.npos;
}

bool HasName(const std::vector<Frame>& frames) {
  bool has_name = false;
  for (const Frame& frame : frames) {
    HasText(frame.file);
    has_name |= HasText(frame.system_name);
  }
  return has_name;
}

SharedElf ElfOf(const std::string& bytes) {
  return ElfFile::FromBytes(bytes, "/bin/input").value_or(nullptr);
}

// Ascending, and spread over all the code.
std::vector<ElfAddress> SomeAddresses(const ElfFile& file) {
  constexpr uint64_t kPerSection = 32;
  std::vector<ElfAddress> addresses;
  for (const ElfFile::Section& section : file.sections()) {
    if (!section.is_code() || addresses.size() > 4 * kPerSection) continue;
    const uint64_t step = section.size / kPerSection + 1;
    for (uint64_t i = 0; i < kPerSection; ++i) addresses.push_back(section.address + i * step);
  }
  std::sort(addresses.begin(), addresses.end());
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  return addresses;
}

// Headers, symbols, PLT stubs, links to debug files, and compression.
bool Elf(absl::string_view bytes) {
  const Files files = Unpack(bytes);
  const OnlyFiles only(files);
  const SharedElf file = ElfOf(Decompress(files.at(""), "input").value_or(files.at("")));
  if (file == nullptr) return false;
  BinaryFinder finder{SearchPaths()};
  const Binary& binary = finder.Adopt(file, file->path());
  binary.Fits(FileOffset(), 4096);
  binary.ToElfAddress(FileOffset(600), FileOffset(), 4096);
  Executor executor(1);
  const BinaryFrames found = ReadFrames(binary, SomeAddresses(*file), DemangleStyle::kShort,
                                        finder.debug_files(), executor);
  return found.answers.function_count() > 0;
}

bool Dwarf(absl::string_view bytes) {
  Files files = Unpack(bytes);
  const SharedElf file = ElfOf(files[""]);
  const SharedElf supplement = ElfOf(files["dwz"]);
  if (file == nullptr) return false;
  const OnlyFiles only(files);
  const dwarf::SplitPaths split_paths = {{"dwp"},
                                         [](auto...) { return std::vector<std::string>{"dwo"}; }};
  const std::vector<ElfAddress> addresses = SomeAddresses(*file);
  Executor executor(1);
  dwarf::DwarfFrames dwarf(*file, supplement.get(), split_paths, addresses, DemangleStyle::kShort,
                           executor);
  bool has_inlined = false;
  std::vector<Frame> frames;
  for (size_t i = 0; i < addresses.size(); ++i) {
    dwarf.Get(i, frames);
    has_inlined |= HasName(frames) && frames.size() > 1;
  }
  return has_inlined;
}

bool Go(absl::string_view bytes) {
  const SharedElf file = ElfOf(std::string(bytes));
  const std::optional<GoTable> table = file == nullptr ? std::nullopt : GoTable::Open(*file);
  if (!table) return false;
  bool has_inlined = false;
  std::vector<Frame> frames;
  for (const ElfAddress address : SomeAddresses(*file)) {
    table->Find(address, frames);
    has_inlined |= HasName(frames) && frames.size() > 1;
  }
  return has_inlined;
}

// A binary whose bytes are mapped at address 0, and a copy of a stack at kStack.
bool Unwind(absl::string_view bytes) {
  constexpr uint64_t kStack = 0x700000;
  Files files = Unpack(bytes);
  const SharedElf file = ElfOf(files[""]);
  if (file == nullptr || !file->is_64_bit()) return false;
  const OnlyFiles only(files);
  const auto& instructions = file->machine() == EM_AARCH64 ? unwind::InstructionSet::Aarch64()
                                                           : unwind::InstructionSet::X86_64();
  BinaryFinder finder{SearchPaths()};
  const unwind::Module module(finder.Adopt(file, file->path()), instructions);
  const unwind::Code code = {{}, RuntimeAddress(file->bytes().size()), {}, &module};
  const auto find_code = [&](RuntimeAddress at) { return code.Contains(at) ? &code : nullptr; };

  unwind::Snapshot snapshot;
  snapshot.stack = {kStack, files["stack"], file->order()};
  for (unsigned number = 0; number < unwind::Registers::kCount; ++number) {
    snapshot.registers.Set(number, snapshot.stack.Word(kStack + 8 * number));
  }
  snapshot.registers.Set(instructions.convention().stack_pointer, kStack);
  snapshot.registers.Set(instructions.convention().frame_pointer, snapshot.stack.Word(kStack));
  if (const auto link = instructions.convention().link_register) {
    snapshot.registers.Set(*link, snapshot.stack.Word(kStack + 8));
  }
  unwind::Unwinder unwinder(instructions);
  bool has_caller = false;
  for (const ElfAddress address : SomeAddresses(*file)) {
    const absl::string_view there = file->BytesAt(address);
    snapshot.pc = RuntimeAddress(there.empty() ? 0 : there.data() - file->bytes().data());
    snapshot.registers.Set(instructions.convention().program_counter, snapshot.pc.value());
    std::vector<RuntimeAddress> stack;
    unwinder.Unwind(snapshot, find_code, stack);
    Require(!stack.empty() && std::all_of(stack.begin() + 1, stack.end(), find_code),
            "a caller is outside all code");
    has_caller |= stack.size() > 1;
  }
  return has_caller;
}

bool Jit(absl::string_view bytes) {
  const std::optional<JitDump> dump = JitDump::Parse(bytes);
  if (!dump) return false;
  bool has_name = false;
  for (const JitDump::Code& code : dump->codes) {
    for (const JitDump::SourceLine& line : dump->LinesOf(code)) HasText(line.file);
    has_name |= HasText(code.name);
  }
  return has_name;
}

std::vector<RuntimeAddress> AddressesFrom(uint64_t start) {
  std::vector<RuntimeAddress> addresses = {RuntimeAddress()};
  for (uint64_t i = 0; i < 32; ++i) addresses.emplace_back(start + 16 * i);
  addresses.emplace_back(UINT64_MAX);
  return addresses;
}

bool PerfMap(absl::string_view bytes) {
  Answers answers;
  ReadPerfMap(bytes, AddressesFrom(0x1000), static_cast<DemangleStyle>(Choice(bytes, 4)), answers);
  return answers.function_count() > 0;
}

bool KernelSymbols(absl::string_view bytes) {
  const Kallsyms kallsyms{std::string(bytes)};
  kallsyms.AddressOf("_text");
  bool has_name = false;
  for (const RuntimeAddress address : AddressesFrom(0xffffffff81000000)) {
    const std::optional<Kallsyms::Symbol> symbol = kallsyms.Find(address);
    if (!symbol) continue;
    Require(kallsyms.StartOf(symbol->module) <= address, "a module starts after its function");
    has_name |= HasText(symbol->name);
  }
  return has_name;
}

bool Names(absl::string_view bytes) {
  TryDemangle(bytes, DemangleStyle::kFull);
  TryDemangle(bytes, DemangleStyle::kTemplates);
  return TryDemangle(bytes, DemangleStyle::kShort).has_value();
}

bool SymbolReply(absl::string_view bytes) {
  bool has_name = false;
  remote::ParseSymbolReply(bytes, [&](RuntimeAddress, absl::string_view name) {
    Require(!name.empty(), "an empty name");
    has_name |= HasText(name);
  });
  return has_name;
}

// A server chooses these too, when it redirects.
bool Urls(absl::string_view bytes) {
  DisplayUrl(bytes);
  PercentDecode(bytes);
  const absl::StatusOr<Url> url = Url::Parse(bytes);
  if (!url.ok()) return false;
  const absl::StatusOr<Url> again = Url::Parse(url->Sibling("symbol").ToString());
  Require(again.ok() && again->Origin() == url->Origin(), "another page is on another server");
  return true;
}

}  // namespace

std::vector<Target> SymbolTargets() {
  return {
      {"elf", Elf},
      {"dwarf", Dwarf},
      {"go_table", Go},
      {"unwind", Unwind},
      {"jitdump", Jit},
      {"perf_map", PerfMap},
      {"kallsyms", KernelSymbols},
      {"demangle", Names},
      {"symbol_reply", SymbolReply},
      {"url", Urls},
  };
}

}  // namespace profconv::fuzz
