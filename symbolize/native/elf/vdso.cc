#include "symbolize/native/elf/vdso.h"

#include <elf.h>

#include <map>
#include <optional>
#include <set>

#include "absl/strings/strip.h"
#include "symbolize/native/elf/function_starts.h"
#include "symbolize/native/elf/symbols.h"

namespace profconv {
namespace {

// Where a function goes that is nothing but a jump.
std::optional<ElfAddress> JumpTarget(const ElfFile& file, const ElfSymbol& function) {
  const ElfAddress start(function.value);
  absl::string_view code = file.BytesAt(start).substr(0, function.size);
  absl::ConsumePrefix(&code, "\xf3\x0f\x1e\xfa");  // endbr64
  const ElfAddress end = start + function.size;
  if (code.size() == 2 && code[0] == '\xeb') return end + static_cast<int8_t>(code[1]);
  if (code.size() != 5 || code[0] != '\xe9') return std::nullopt;
  return end + static_cast<int32_t>(Load<uint32_t>(code.data() + 1));
}

}  // namespace

std::vector<std::string> NameVdsoBodies(const ElfFile& vdso,
                                        absl::Span<const ElfAddress> addresses) {
  std::vector<std::string> names(addresses.size());
  const ElfFile::Section* table = vdso.FindSectionOfType(SHT_DYNSYM);
  const ElfFile::Section* text = vdso.FindSection(".text");
  if (vdso.machine() != EM_X86_64 || table == nullptr || text == nullptr) return names;
  std::map<ElfAddress, std::set<ElfAddress>> jumps_to;
  const SymbolTable symbols(vdso, *table);
  for (size_t i = 0; i < symbols.size(); ++i) {
    const std::optional<ElfAddress> target = JumpTarget(vdso, symbols[i]);
    if (target) jumps_to[*target].emplace(symbols[i].value);
  }
  const FunctionStarts starts(vdso);
  for (size_t i = 0; i < addresses.size(); ++i) {
    const std::optional<ElfAddress> body = starts.AtOrBefore(addresses[i]);
    const auto jumps = body ? jumps_to.find(*body) : jumps_to.end();
    if (jumps == jumps_to.end() || jumps->second.size() != 1 || !text->Contains(addresses[i])) {
      continue;
    }
    SymbolMatcher matcher(absl::MakeConstSpan(&*jumps->second.begin(), 1));
    matcher.Add(vdso);
    names[i] = std::string(matcher.Matches()[0].name);
  }
  return names;
}

}  // namespace profconv
