#include "symbolize/llvm/helper/debug_info.h"

#include <algorithm>
#include <utility>

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/DebugInfo/CodeView/SymbolDeserializer.h"
#include "llvm/DebugInfo/CodeView/SymbolRecord.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/GSYM/GsymReader.h"
#include "llvm/DebugInfo/PDB/IPDBLineNumber.h"
#include "llvm/DebugInfo/PDB/IPDBSourceFile.h"
#include "llvm/DebugInfo/PDB/Native/NativeSession.h"
#include "llvm/DebugInfo/PDB/Native/PDBFile.h"
#include "llvm/DebugInfo/PDB/Native/PublicsStream.h"
#include "llvm/DebugInfo/PDB/Native/SymbolStream.h"
#include "llvm/DebugInfo/PDB/PDBSymbolFunc.h"
#include "llvm/DebugInfo/PDB/PDBSymbolTypeFunctionSig.h"
#include "symbolize/demangle/scope_names.h"

namespace profconv::helper {
namespace {

using llvm::expectedToOptional;

std::string Known(const std::string& text) {
  return text == llvm::DILineInfo::BadString ? "" : text;
}

// The entry that lies in a function's scopes.
llvm::DWARFDie DeclarationOf(llvm::DWARFDie entry) {
  for (const auto link : {llvm::dwarf::DW_AT_abstract_origin, llvm::dwarf::DW_AT_specification}) {
    if (const llvm::DWARFDie next = entry.getAttributeValueAsReferencedDie(link)) entry = next;
  }
  return entry;
}

std::string QualifiedName(const llvm::DWARFDie& function, int rounds_left = 8) {
  const auto short_name = [](const llvm::DWARFDie& entry) {
    return WithoutTemplateArguments(entry.getShortName() != nullptr ? entry.getShortName() : "");
  };
  std::string name(short_name(function));
  for (llvm::DWARFDie scope = DeclarationOf(function).getParent(); scope && rounds_left > 0;
       scope = scope.getParent()) {
    const llvm::dwarf::Tag tag = scope.getTag();
    if (tag == llvm::dwarf::DW_TAG_subprogram)
      return InFunction(QualifiedName(scope, rounds_left - 1), name);
    if (tag != llvm::dwarf::DW_TAG_namespace && !llvm::dwarf::isType(tag)) continue;
    name = InScope(short_name(scope), tag == llvm::dwarf::DW_TAG_namespace,
                   scope.getDeclLine() != 0 ? scope.getDeclLine() : function.getDeclLine(), name);
  }
  return name;
}

class Dwarf : public DebugInfo {
 public:
  explicit Dwarf(std::unique_ptr<llvm::object::ObjectFile> file)
      : file_(std::move(file)),
        context_(llvm::DWARFContext::create(*file_,
                                            llvm::DWARFContext::ProcessDebugRelocations::Process,
                                            nullptr, "", llvm::consumeError, llvm::consumeError)) {}

  std::vector<Frame> FramesAt(uint64_t address) override {
    const llvm::DIInliningInfo found = context_->getInliningInfoForAddress(
        {address, llvm::object::SectionedAddress::UndefSection},
        {llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
         llvm::DINameKind::LinkageName});
    std::vector<Frame> frames;
    for (uint32_t i = 0; i < found.getNumberOfFrames(); ++i) {
      const llvm::DILineInfo& line = found.getFrame(i);
      frames.push_back(
          {Known(line.FunctionName), Known(line.FileName), line.StartLine, line.Line, line.Column});
    }
    Qualify(address, frames);
    return frames;
  }

 private:
  // GCC gives no linkage name to a C++ function that is local to its file.
  void Qualify(uint64_t address, std::vector<Frame>& frames) const {
    llvm::DWARFCompileUnit* unit = context_->getCompileUnitForCodeAddress(address);
    if (unit == nullptr) return;
    const uint64_t language =
        llvm::dwarf::toUnsigned(unit->getNonSkeletonUnitDIE().find(llvm::dwarf::DW_AT_language), 0);
    if (!llvm::dwarf::isCPlusPlus(static_cast<llvm::dwarf::SourceLanguage>(language))) return;
    llvm::SmallVector<llvm::DWARFDie, 4> chain;
    unit->getInlinedChainForAddress(address, chain);
    for (size_t i = 0; i < std::min(chain.size(), frames.size()); ++i) {
      if (chain[i].getLinkageName() == nullptr) frames[i].qualified = QualifiedName(chain[i]);
    }
  }

  std::unique_ptr<llvm::object::ObjectFile> file_;
  std::unique_ptr<llvm::DWARFContext> context_;
};

class Gsym : public DebugInfo {
 public:
  explicit Gsym(llvm::gsym::GsymReader reader) : reader_(std::move(reader)) {}

  std::vector<Frame> FramesAt(uint64_t address) override {
    std::vector<Frame> frames;
    const auto found = expectedToOptional(reader_.lookup(address));
    // A symbol without a size would reach to the next one.
    if (!found || !found->FuncRange.contains(address)) return frames;
    for (uint32_t i = 0; i < found->Locations.size(); ++i) {
      frames.push_back(
          {found->Locations[i].Name.str(), found->getSourceFile(i), 0, found->Locations[i].Line});
    }
    if (frames.empty()) frames.push_back({found->FuncName.str()});
    return frames;
  }

 private:
  llvm::gsym::GsymReader reader_;
};

class Pdb : public DebugInfo {
 public:
  Pdb(std::unique_ptr<llvm::pdb::IPDBSession> session, uint64_t base, Symbols& symbols)
      : session_(std::move(session)), symbols_(symbols), has_starts_(symbols.knows_starts()) {
    session_->setLoadAddress(base);
    ReadPublics(base);
  }

  std::vector<Frame> FramesAt(uint64_t address) override {
    std::vector<Frame> frames;
    const auto found = session_->findSymbolByAddress(address, llvm::pdb::PDB_SymType::Function);
    const auto* function = llvm::dyn_cast_or_null<llvm::pdb::PDBSymbolFunc>(found.get());
    if (function == nullptr || address - function->getVirtualAddress() >= function->getLength())
      return frames;
    if (const auto publics = publics_.find(function->getVirtualAddress());
        !has_starts_ && publics != publics_.end()) {
      for (const std::string& name : publics->second)
        symbols_.Add(publics->first, publics->first + function->getLength(), name);
    }
    if (const auto inlined = function->findInlineFramesByVA(address)) {
      while (const auto site = inlined->getNext()) {
        frames.push_back(FrameOf(site->getName(), site->findInlineeLinesByVA(address, 1)));
      }
    }
    frames.push_back(FrameOf(function->getName(), session_->findLineNumbersByAddress(address, 1)));
    return frames;
  }

 private:
  // They have decorated names, and no size. Only the binary can tell where each ends.
  void ReadPublics(uint64_t base) {
    auto& native = static_cast<llvm::pdb::NativeSession&>(*session_);
    auto publics = native.getPDBFile().getPDBPublicsStream();
    auto records = native.getPDBFile().getPDBSymbolStream();
    if (llvm::errorToBool(publics.takeError()) || llvm::errorToBool(records.takeError())) return;
    for (const uint32_t offset : publics->getAddressMap()) {
      using llvm::codeview::PublicSym32;
      const auto symbol =
          expectedToOptional(llvm::codeview::SymbolDeserializer::deserializeAs<PublicSym32>(
              records->readRecord(offset)));
      if (!symbol || (symbol->Flags & llvm::codeview::PublicSymFlags::Function) ==
                         llvm::codeview::PublicSymFlags::None)
        continue;
      const uint64_t start = base + native.getRVAFromSectOffset(symbol->Segment, symbol->Offset);
      publics_[start].push_back(symbol->Name.str());
      if (has_starts_) symbols_.Add(start, UINT64_MAX, symbol->Name);
    }
  }

  Frame FrameOf(std::string name,
                const std::unique_ptr<llvm::pdb::IPDBEnumLineNumbers>& lines) const {
    Frame frame = {std::move(name)};
    const auto line = lines != nullptr ? lines->getNext() : nullptr;
    if (line == nullptr) return frame;
    if (const auto file = session_->getSourceFileById(line->getSourceFileId()))
      frame.file = file->getFileName();
    frame.line = line->getLineNumber();
    frame.column = line->getColumnNumber();
    return frame;
  }

  std::unique_ptr<llvm::pdb::IPDBSession> session_;
  Symbols& symbols_;
  const bool has_starts_;
  std::map<uint64_t, std::vector<std::string>> publics_;
};

}  // namespace

std::unique_ptr<DebugInfo> DebugInfo::Open(llvm::MemoryBufferRef file, uint64_t base,
                                           Symbols& symbols) {
  if (llvm::identify_magic(file.getBuffer()) == llvm::file_magic::pdb) {
    std::unique_ptr<llvm::pdb::IPDBSession> session;
    if (llvm::errorToBool(llvm::pdb::NativeSession::createFromPdb(
            llvm::MemoryBuffer::getMemBuffer(file, false), session))) {
      return nullptr;
    }
    return std::make_unique<Pdb>(std::move(session), base, symbols);
  }
  if (file.getBuffer().starts_with("MYSG") || file.getBuffer().starts_with("GSYM")) {
    auto reader = expectedToOptional(llvm::gsym::GsymReader::copyBuffer(file.getBuffer()));
    return reader ? std::make_unique<Gsym>(*std::move(reader)) : nullptr;
  }
  auto object = expectedToOptional(llvm::object::ObjectFile::createObjectFile(file));
  if (!object) return nullptr;
  symbols.AddFile(**object);
  return std::make_unique<Dwarf>(*std::move(object));
}

}  // namespace profconv::helper
