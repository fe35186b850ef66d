#include "symbolize/llvm/helper/symbols.h"

#include <algorithm>

#include "llvm/Object/COFF.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/MachO.h"
#include "llvm/Support/DataExtractor.h"

namespace profconv::helper {

using llvm::expectedToOptional;
using llvm::StringRef;
using llvm::object::ObjectFile;
using llvm::object::SymbolRef;

void Symbols::Add(uint64_t start, uint64_t limit, StringRef name) {
  Function& function = functions_[start];
  function.start = start;
  function.limit = std::max(function.limit, limit);
  if (!name.empty() && !llvm::is_contained(function.names, name))
    function.names.push_back(name.str());
}

void Symbols::AddFile(const ObjectFile& file) {
  if (file.isELF()) return AddDescriptors(file);
  const bool has_prefix = file.isMachO() || file.getArch() == llvm::Triple::x86;
  for (const SymbolRef& symbol : file.symbols()) {
    const auto type = expectedToOptional(symbol.getType());
    const auto section = expectedToOptional(symbol.getSection());
    const auto address = expectedToOptional(symbol.getAddress());
    StringRef name = expectedToOptional(symbol.getName()).value_or("");
    if (!type || *type == SymbolRef::ST_Debug || !address || !section ||
        *section == file.section_end() || !(*section)->isText() || name.starts_with(".") ||
        *address < (*section)->getAddress()) {
      continue;
    }
    if (file.isMachO() && !name.starts_with("_") &&
        (name.starts_with("l") || name.starts_with("L")))
      continue;
    if (has_prefix) name.consume_front("_");
    Add(*address, (*section)->getAddress() + (*section)->getSize(), name);
  }
  if (const auto* mach_o = llvm::dyn_cast<llvm::object::MachOObjectFile>(&file)) {
    // They count from the segment that holds the header.
    for (const auto& command : mach_o->load_commands()) {
      if (command.C.cmd != llvm::MachO::LC_SEGMENT_64) continue;
      const auto segment = mach_o->getSegment64LoadCommand(command);
      if (segment.fileoff != 0 || segment.filesize == 0) continue;
      for (const uint64_t start : mach_o->getFunctionStarts())
        starts_.insert(segment.vmaddr + start);
    }
  } else if (file.isCOFF()) {
    AddUnwoundExports(file);
  }
}

// In the first ABI of 64-bit PowerPC, a function's symbol is of a descriptor that points to its
// code.
void Symbols::AddDescriptors(const ObjectFile& elf) {
  for (const llvm::object::ELFSymbolRef symbol :
       llvm::cast<llvm::object::ELFObjectFileBase>(elf).symbols()) {
    const auto section = expectedToOptional(symbol.getSection());
    if (symbol.getELFType() != llvm::ELF::STT_FUNC || !section || *section == elf.section_end())
      continue;
    uint64_t start = expectedToOptional(symbol.getAddress()).value_or(0);
    if (expectedToOptional((*section)->getName()) == StringRef(".opd")) {
      uint64_t at = start - (*section)->getAddress();
      start = llvm::DataExtractor(expectedToOptional((*section)->getContents()).value_or(""),
                                  elf.isLittleEndian(), 8)
                  .getU64(&at);
    }
    StringRef name = expectedToOptional(symbol.getName()).value_or("");
    name.consume_front(".");
    if (start != 0) Add(start, start + symbol.getSize(), name);
  }
}

// An export counts only as far as an entry of the exception table covers it.
void Symbols::AddUnwoundExports(const ObjectFile& pe) {
  const auto& file = llvm::cast<llvm::object::COFFObjectFile>(pe);
  const auto* directory = file.getDataDirectory(llvm::COFF::EXCEPTION_TABLE);
  llvm::ArrayRef<uint8_t> table;
  if (directory == nullptr || llvm::errorToBool(file.getRvaAndSizeAsBytes(
                                  directory->RelativeVirtualAddress, directory->Size, table))) {
    return;
  }
  const bool has_ends = file.getArch() == llvm::Triple::x86_64;
  const size_t entry_size = has_ends ? 12 : 8;
  std::map<uint64_t, uint64_t> limits;
  for (; table.size() >= entry_size; table = table.drop_front(entry_size)) {
    const uint64_t start = file.getImageBase() + llvm::support::endian::read32le(table.data());
    starts_.insert(start);
    if (has_ends)
      limits[start] = file.getImageBase() + llvm::support::endian::read32le(table.data() + 4);
  }
  for (const auto& entry : file.export_directories()) {
    StringRef name;
    uint32_t place = 0;
    if (llvm::errorToBool(entry.getSymbolName(name)) ||
        llvm::errorToBool(entry.getExportRVA(place)))
      continue;
    const auto found = limits.find(file.getImageBase() + place);
    if (found != limits.end() && functions_.count(found->first) == 0)
      Add(found->first, found->second, name);
  }
}

Symbols::Function Symbols::Find(uint64_t address) const {
  const auto next = functions_.upper_bound(address);
  if (next == functions_.begin()) return {};
  Function function = std::prev(next)->second;
  if (next != functions_.end()) function.limit = std::min(function.limit, next->first);
  if (const auto start = starts_.upper_bound(function.start); start != starts_.end()) {
    function.limit = std::min(function.limit, *start);
  }
  return address < function.limit ? function : Function();
}

}  // namespace profconv::helper
