#include "symbolize/native/go/go_table.h"

#include <elf.h>

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "symbolize/native/elf/relocation.h"

namespace profconv {
namespace {

using Section = ElfFile::Section;

constexpr uint32_t kMagic118 = 0xfffffff0;
constexpr uint32_t kMagic120 = 0xfffffff1;
constexpr uint32_t kAbsent = UINT32_MAX;
constexpr uint32_t kInlineIndexTable = 2;  // PCDATA_InlTreeIndex
constexpr uint32_t kInlineTreeData = 3;    // FUNCDATA_InlTree
constexpr size_t kMaxFrames = 1024;

// Words of the runtime's moduledata, which starts with the table's address.
constexpr size_t kNamesWord = 1;
constexpr size_t kMinPcWord = 20;
constexpr size_t kTextWord = 22;
constexpr size_t kFunctionDataWord118 = 38;
constexpr size_t kFunctionDataWord120 = 40;
using ModuleWords = std::array<uint64_t, 48>;

bool IsGoProgram(const ElfFile& file) {
  return file.FindSection(".go.buildinfo") || file.FindSection(".note.go.buildid") ||
         file.FindSection(".gopclntab");
}

// Some linkers leave a position-independent program's pointers to the loader alone.
template <typename Visit>
void ForEachLoadTimePointer(const ElfFile& file, const Visit& visit) {
  const Section* table = file.is_64_bit() ? file.FindSection(".rela.dyn") : nullptr;
  if (table == nullptr && file.is_64_bit()) table = file.FindSection(".rela");
  if (table == nullptr) return;
  for (size_t i = 0; i < Relocation::Count(file, *table); ++i) {
    const Relocation relocation = Relocation::At(file, *table, i);
    if (relocation.symbol == 0) visit(relocation.place, relocation.addend);
  }
}

std::vector<ElfAddress> PointersTo(const ElfFile& file, ElfAddress target) {
  std::vector<ElfAddress> places;
  for (const char* name : {".go.module", ".noptrdata"}) {
    const Section* section = file.FindSection(name);
    if (section == nullptr) continue;
    for (ByteReader reader = file.Reader(section->bytes); !reader.empty();) {
      const ElfAddress place = section->address + reader.position();
      if (file.Word(reader) == target.value()) places.push_back(place);
    }
  }
  ForEachLoadTimePointer(file, [&](ElfAddress place, uint64_t value) {
    if (value == target.value()) places.push_back(place);
  });
  constexpr size_t kMaxPlaces = 16;  // A real program has one or two.
  places.resize(std::min(places.size(), kMaxPlaces));
  return places;
}

ModuleWords WordsAt(const ElfFile& file, ElfAddress address) {
  ModuleWords words;
  ByteReader reader = file.Reader(file.BytesAt(address));
  for (uint64_t& word : words) word = file.Word(reader);
  ForEachLoadTimePointer(file, [&](ElfAddress place, uint64_t value) {
    if ((place - address) / 8 < words.size()) words[(place - address) / 8] = value;
  });
  return words;
}

// From Go 1.26 the functions' data ends the table's section, and the module's first pointer into
// that part is to it. Go 1.27 moved that pointer, and so it is sought rather than assumed.
std::optional<ElfAddress> PointerIntoSection(const ElfFile& file, const ModuleWords& words,
                                             ElfAddress after) {
  const Section* section = file.FindSection(".gopclntab");
  for (size_t i = kFunctionDataWord120; section != nullptr && i < words.size(); ++i) {
    const ElfAddress pointer(words[i]);
    if (pointer > after && section->Contains(pointer)) return pointer;
  }
  return std::nullopt;
}

}  // namespace

// The runtime's _func.
struct GoTable::Function {
  uint64_t offset;  // Of the address asked for, from the entry.
  uint32_t name;
  uint32_t file_table;
  uint32_t line_table;
  uint32_t first_file;
  uint32_t start_line = 0;
  uint32_t inline_table = 0;
  uint32_t inline_tree = kAbsent;
};

std::optional<GoTable> GoTable::Open(const ElfFile& file) {
  if (!IsGoProgram(file)) return std::nullopt;
  for (const Section& section : file.sections()) {
    GoTable table(file);
    if (absl::EndsWith(section.name, ".gopclntab") && table.ReadHeader(section.bytes) &&
        table.ReadModule(section.address)) {
      return table;
    }
  }
  // An external linker puts the table of a position-independent program among other data.
  const Section* data = file.FindSection(".data.rel.ro");
  int tries = 4;
  for (size_t at = 0; data != nullptr && at < data->bytes.size() && tries > 0; at += 8) {
    GoTable table(file);
    if (!table.ReadHeader(data->bytes.substr(at))) continue;
    if (table.ReadModule(data->address + at)) return table;
    --tries;
  }
  return std::nullopt;
}

bool GoTable::ReadHeader(absl::string_view table) {
  ByteReader header = file_->Reader(table);
  const uint32_t magic = header.U32();
  if ((magic != kMagic118 && magic != kMagic120) || header.U16() != 0) return false;
  has_start_lines_ = magic == kMagic120;
  instruction_size_ = header.U8();
  if (header.U8() != (file_->is_64_bit() ? 8 : 4) || instruction_size_ == 0) return false;
  function_count_ = file_->Word(header);
  file_->Word(header);  // The number of files.
  text_ = ElfAddress(file_->Word(header));
  for (absl::string_view* part :
       {&names_, &unit_files_, &file_names_, &value_tables_, &functions_}) {
    const uint64_t offset = file_->Word(header);
    if (offset > table.size()) return false;
    *part = table.substr(offset);
  }
  table_ = table.data();
  return header.ok() && function_count_ < functions_.size() / 8;
}

// Only the module says where the inlining trees are, and from Go 1.26 where the code starts.
bool GoTable::ReadModule(ElfAddress table_address) {
  for (const ElfAddress place : PointersTo(*file_, table_address)) {
    const ModuleWords words = WordsAt(*file_, place);
    if (ElfAddress(words[kNamesWord]) != table_address + (names_.data() - table_) ||
        words[kMinPcWord] != words[kTextWord] + Word32(functions_, 0)) {
      continue;
    }
    text_ = ElfAddress(words[kTextWord]);
    const ElfAddress usual(words[has_start_lines_ ? kFunctionDataWord120 : kFunctionDataWord118]);
    const ElfAddress functions = table_address + (functions_.data() - table_);
    function_data_ = file_->BytesAt(PointerIntoSection(*file_, words, functions).value_or(usual));
    break;
  }
  return text_ != ElfAddress();
}

uint32_t GoTable::Word32(absl::string_view table, uint64_t offset) const {
  if (offset > table.size() || table.size() - offset < 4) return kAbsent;
  return Load<uint32_t>(table.data() + offset, file_->order());
}

std::optional<GoTable::Function> GoTable::FunctionAt(ElfAddress address) const {
  // Pairs of an entry's offset in the code and a record's in functions_, and then the code's end.
  const auto entry = [&](uint64_t index) { return Word32(functions_, 8 * index); };
  const uint64_t offset = address - text_;
  if (offset < entry(0) || offset >= entry(function_count_)) return std::nullopt;
  uint64_t low = 0;
  for (uint64_t high = function_count_; high - low > 1;) {
    const uint64_t middle = low + (high - low) / 2;
    (entry(middle) <= offset ? low : high) = middle;
  }
  ByteReader record = file_->Reader(functions_);
  record.Seek(Word32(functions_, 8 * low + 4));
  Function function = {offset - record.U32()};
  function.name = record.U32();
  record.Skip(12);  // Arguments, deferred calls and the stack pointer.
  function.file_table = record.U32();
  function.line_table = record.U32();
  const uint32_t table_count = record.U32();
  function.first_file = record.U32();
  if (has_start_lines_) function.start_line = record.U32();
  record.Skip(3);  // Its kind and flags.
  const uint8_t data_count = record.U8();
  const absl::string_view tables = record.Array(table_count, 4);
  const absl::string_view data = record.Array(data_count, 4);
  if (!record.ok()) return std::nullopt;
  if (table_count > kInlineIndexTable)
    function.inline_table = Word32(tables, 4 * kInlineIndexTable);
  function.inline_tree = Word32(data, 4 * kInlineTreeData);
  return function;
}

// A table is pairs of a change of the value and the length of the code that has the new value.
int32_t GoTable::ValueAt(uint32_t table, uint64_t offset) const {
  if (table == 0) return -1;
  ByteReader reader(value_tables_);
  reader.Seek(table);
  uint32_t value = UINT32_MAX;
  for (uint64_t limit = 0; reader.ok();) {
    const auto change = static_cast<uint32_t>(reader.Uleb128());
    if (change == 0 && limit != 0) break;
    value += (change >> 1) ^ -(change & 1);
    limit += reader.Uleb128() * instruction_size_;
    if (offset < limit) return static_cast<int32_t>(value);
  }
  return -1;
}

Frame GoTable::FrameAt(const Function& function, uint64_t offset) const {
  Frame frame;
  frame.line = std::max(ValueAt(function.line_table, offset), 0);
  const int32_t file = ValueAt(function.file_table, offset);
  if (file < 0) return frame;
  frame.file =
      StringAt(file_names_, Word32(unit_files_, 4 * (uint64_t{function.first_file} + file)));
  return frame;
}

void GoTable::Find(ElfAddress address, std::vector<Frame>& frames) const {
  frames.clear();
  const std::optional<Function> function = FunctionAt(address);
  if (!function) return;
  // The runtime's inlinedCall has the name and the offset of the call, and from Go 1.20 a start
  // line.
  const uint64_t call_size = has_start_lines_ ? 16 : 20;
  const uint64_t name_at = has_start_lines_ ? 4 : 12;
  uint64_t offset = function->offset;
  bool has_lines = true;
  while (function->inline_tree != kAbsent) {
    const int32_t index = ValueAt(function->inline_table, offset);
    if (index < 0) break;
    const uint64_t name = function->inline_tree + index * call_size + name_at;
    Frame& frame = frames.emplace_back(FrameAt(*function, offset));
    const uint32_t name_offset = Word32(function_data_, name);
    frame.system_name = StringAt(names_, name_offset);
    if (has_start_lines_) frame.start_line = Word32(function_data_, name + 8);
    offset = Word32(function_data_, name + 4);
    // A layout that we do not know must cost the inlined frames, not give wrong ones.
    has_lines = !frame.system_name.empty() && (name_offset == 0 || names_[name_offset - 1] == 0) &&
                ValueAt(function->line_table, offset) >= 0 && frames.size() < kMaxFrames;
    if (has_lines) continue;
    frames.clear();
    break;
  }
  Frame& outer = frames.emplace_back(has_lines ? FrameAt(*function, offset) : Frame());
  outer.system_name = StringAt(names_, function->name);
  outer.start_line = function->start_line;
  // Past a function's last line lies padding, or with cgo code that is not Go's.
  if (outer.system_name.empty() || ValueAt(function->line_table, function->offset) < 0)
    frames.clear();
}

}  // namespace profconv
