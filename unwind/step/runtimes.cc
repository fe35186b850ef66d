#include "unwind/step/runtimes.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/io/byte_reader.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv::unwind {
namespace {

constexpr absl::string_view kGoStackSwitches[] = {
    "runtime.asmcgocall", "runtime.cgocallback", "runtime.mcall",    "runtime.morestack",
    "runtime.nanotime1",  "runtime.systemstack", "runtime.walltime", "time.now",
};

std::vector<Runtimes::Function> FindGoStackSwitches(const ElfFile& file) {
  std::vector<Runtimes::Function> functions;
  const ElfFile::Section* section = file.FindSection(".symtab");
  if (section == nullptr) return functions;
  const SymbolTable symbols(file, *section);
  for (size_t i = 0; i < symbols.size(); ++i) {
    const ElfSymbol symbol = symbols[i];
    ByteReader names(symbols.strings());
    names.Seek(symbol.name);
    if (absl::c_linear_search(kGoStackSwitches, absl::StripSuffix(names.CString(), ".abi0"))) {
      functions.push_back({ElfAddress(symbol.value), symbol.size});
    }
  }
  return functions;
}

}  // namespace

Runtimes Runtimes::Of(const ElfFile& file) {
  Runtimes runtimes;
  runtimes.has_go = file.FindSection(".go.buildinfo") != nullptr;
  if (runtimes.has_go) runtimes.stack_switches = FindGoStackSwitches(file);
  const ElfFile::Section* exports = file.FindSection(".dynstr");
  runtimes.has_v8 = exports != nullptr && absl::StrContains(exports->bytes, "_ZN2v88internal");
  return runtimes;
}

bool Runtimes::SwitchesStacks(ElfAddress address) const {
  return absl::c_any_of(stack_switches, [&](const Function& function) {
    return address - function.start < function.size;
  });
}

}  // namespace profconv::unwind
