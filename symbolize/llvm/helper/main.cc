// All of the project that runs LLVM's readers. The library carries this program in itself, and
// starts it for one request: see wire.h. So a filter does not load LLVM, and a damaged file can
// crash only this.

#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/COFF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "symbolize/llvm/helper/debug_info.h"
#include "symbolize/llvm/helper/symbols.h"
#include "symbolize/llvm/helper/wire.h"

namespace profconv::helper {
namespace {

// Null if the request names none, or it cannot be read.
std::unique_ptr<llvm::MemoryBuffer> TakeFile(wire::Reader& request) {
  const std::string path(request.Text());
  const uint64_t offset = request.Number();
  const uint64_t size = request.Number();
  const std::string_view bytes = request.Text();
  if (size == 0) return nullptr;
  // A copy, for its alignment.
  if (!bytes.empty()) return llvm::MemoryBuffer::getMemBufferCopy(bytes, path);
  auto file = llvm::MemoryBuffer::getFileSlice(path, size, offset);
  return file ? std::move(*file) : nullptr;
}

bool FindFrames(wire::Reader request, std::string& reply) {
  const std::unique_ptr<llvm::MemoryBuffer> binary = TakeFile(request);
  const std::unique_ptr<llvm::MemoryBuffer> debug_file = TakeFile(request);
  Symbols symbols;
  uint64_t base = 0;
  uint64_t size = debug_file != nullptr ? debug_file->getBufferSize() : 0;
  if (binary != nullptr) {
    const auto file = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(*binary));
    if (!file) return false;
    symbols.AddFile(**file);
    if (const auto* pe = llvm::dyn_cast<llvm::object::COFFObjectFile>(file->get()))
      base = pe->getImageBase();
    size += binary->getBufferSize();
  }
  // A damaged file can send a reader in circles. A sound one takes less than a second for each MiB.
  alarm(20 + (size >> 19));
  const std::unique_ptr<DebugInfo> info =
      debug_file != nullptr ? DebugInfo::Open(*debug_file, base, symbols) : nullptr;
  if (debug_file != nullptr && info == nullptr) return false;
  while (!request.empty()) {
    const uint64_t address = request.Number();
    const std::vector<Frame> frames =
        info != nullptr ? info->FramesAt(address) : std::vector<Frame>();
    const Symbols::Function function = symbols.Find(address);
    for (const uint64_t number : {function.start, function.limit, uint64_t{function.names.size()}})
      wire::Put(reply, number);
    for (const std::string& name : function.names) wire::Put(reply, name);
    wire::Put(reply, frames.size());
    for (const Frame& frame : frames) {
      wire::Put(reply, frame.qualified);
      wire::Put(reply, frame.name);
      wire::Put(reply, frame.file);
      for (const uint64_t number : {frame.start_line, frame.line, frame.column})
        wire::Put(reply, number);
    }
  }
  return true;
}

bool Disassemble(wire::Reader request, std::string& reply) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllDisassemblers();
  const llvm::Triple triple(llvm::StringRef(request.Text()));
  std::string unused;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple.str(), unused);
  if (target == nullptr) return false;
  const char* features = triple.isAArch64() ? "+all" : triple.isRISCV() ? "+m,+a,+f,+d,+c,+v" : "";
  const std::unique_ptr<llvm::MCRegisterInfo> registers(target->createMCRegInfo(triple.str()));
  const std::unique_ptr<llvm::MCAsmInfo> syntax(
      target->createMCAsmInfo(*registers, triple.str(), {}));
  const std::unique_ptr<llvm::MCInstrInfo> opcodes(target->createMCInstrInfo());
  const std::unique_ptr<llvm::MCSubtargetInfo> processor(
      target->createMCSubtargetInfo(triple.str(), triple.isPPC() ? "future" : "", features));
  llvm::MCContext context(triple, syntax.get(), registers.get(), processor.get());
  const std::unique_ptr<llvm::MCDisassembler> decoder(
      target->createMCDisassembler(*processor, context));
  const std::unique_ptr<llvm::MCInstPrinter> printer(
      target->createMCInstPrinter(triple, 0, *syntax, *opcodes, *registers));
  if (decoder == nullptr || printer == nullptr) return false;
  printer->setPrintBranchImmAsAddress(true);
  printer->setPrintImmHex(true);
  uint64_t address = request.Number();
  for (auto code = llvm::arrayRefFromStringRef(request.Text()); !code.empty();) {
    llvm::MCInst instruction;
    uint64_t size = 0;
    std::string text;
    llvm::raw_string_ostream stream(text);
    if (decoder->getInstruction(instruction, size, code, address, llvm::nulls()) !=
        llvm::MCDisassembler::Fail) {
      // x86 counts a jump from the next instruction.
      printer->printInst(&instruction, address + (triple.isX86() ? size : 0), "", *processor,
                         stream);
    }
    size = std::clamp<uint64_t>(size, 1, code.size());
    wire::Put(reply, size);
    wire::Put(reply, text);
    address += size;
    code = code.drop_front(size);
  }
  return true;
}

}  // namespace
}  // namespace profconv::helper

int main() {
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const auto input = llvm::MemoryBuffer::getSTDIN();
  if (!input) return EXIT_FAILURE;
  profconv::wire::Reader request((*input)->getBuffer());
  const bool wants_frames = request.Text() == "frames";
  std::string reply;
  const bool ok = wants_frames ? profconv::helper::FindFrames(request, reply)
                               : profconv::helper::Disassemble(request, reply);
  llvm::outs() << reply;
  llvm::outs().flush();
  std::_Exit(ok && !llvm::outs().has_error() ? EXIT_SUCCESS : EXIT_FAILURE);
}
