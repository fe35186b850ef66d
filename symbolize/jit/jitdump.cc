#include "symbolize/jit/jitdump.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace profconv {
namespace {

constexpr uint32_t kMagic = 0x4a695444;
constexpr uint32_t kV8Padding = 0xdeadbeef;
constexpr size_t kPrefixSize = 16;  // Type, size, time.

// V8 and LLVM add the size of the ELF header that `perf inject` once put before the code.
constexpr uint64_t kElfHeaderSize = 0x40;

enum RecordType : uint8_t { kLoad = 0, kMove = 1, kDebugInfo = 2 };

class RecordReader {
 public:
  explicit RecordReader(std::vector<JitDump::Code>& codes) : codes_(codes) {}

  // Gives false if the record is damaged.
  bool Read(uint32_t type, uint64_t time, ByteReader body) {
    if (type == kDebugInfo) {
      const absl::string_view table = body.rest();
      line_tables_[body.U64()] = table;
    }
    if (type != kLoad && type != kMove) return body.ok();
    body.Skip(16);                    // The pid, the tid, and the start again.
    if (type == kMove) body.Skip(8);  // The old start.
    JitDump::Code code = {time, RuntimeAddress(body.U64()), body.U64()};
    const uint64_t index = body.U64();
    if (type == kLoad) {
      code.name = body.CString();
      if (body.remaining() >= code.size) code.bytes = body.rest().substr(0, code.size);
      if (auto table = line_tables_.extract(code.start.value())) code.line_table = table.mapped();
    } else if (const auto loaded = by_index_.find(index); loaded != by_index_.end()) {
      code.name = codes_[loaded->second].name;
      code.bytes = codes_[loaded->second].bytes;
      code.line_table = codes_[loaded->second].line_table;
    }
    if (!body.ok() || code.start + code.size < code.start) return false;
    if (code.size == 0) return true;
    by_index_[index] = codes_.size();
    codes_.push_back(code);
    return true;
  }

 private:
  std::vector<JitDump::Code>& codes_;
  absl::flat_hash_map<uint64_t, absl::string_view> line_tables_;  // Waiting for their loads.
  absl::flat_hash_map<uint64_t, size_t> by_index_;
};

// The body of a debug record. Each way of reading it gives nothing unless all of it makes sense.
class LineTable {
 public:
  using Lines = std::vector<JitDump::SourceLine>;

  LineTable(const JitDump::Code& code, ByteOrder order)
      : code_(code), entries_(code.line_table, order) {
    first_start_ = entries_.U64();
    count_ = entries_.U64();
  }

  Lines Read() const {
    ByteReader reader = entries_;
    Lines lines;
    while (lines.size() < count_) {
      JitDump::SourceLine line = ReadPlace(reader);
      line.file = reader.CString();
      if (line.file == "\xff") line.file = lines.empty() ? "" : lines.back().file;
      if (!reader.ok() || !IsInCode(line)) return {};
      lines.push_back(line);
    }
    return lines;
  }

  // The V8 of Node 20 writes other memory, zeros included, in place of each script's name. Where
  // all entries are of one script, their size tells how much of the function's name is its path.
  Lines ReadWithGarbledNames() const {
    if (count_ == 0 || entries_.remaining() / count_ <= kPlaceSize) return {};
    const absl::string_view path = ScriptPath(entries_.remaining() / count_ - kPlaceSize);
    if (path.empty()) return {};

    ByteReader reader = entries_;
    Lines lines;
    absl::string_view first_garbage;
    while (lines.size() < count_) {
      JitDump::SourceLine line = ReadPlace(reader);
      // Its start is the same for the same script.
      const absl::string_view garbage = reader.Bytes(path.size() + 1).substr(0, 8);
      if (lines.empty()) first_garbage = garbage;
      if (!reader.ok() || !IsInCode(line) || garbage != first_garbage) return {};
      line.file = path;
      lines.push_back(line);
    }
    return reader.remaining() < 8 ? lines : Lines();
  }

  // That of Node 18 does so in the first entry, and the others refer to it.
  Lines ReadWithGarbledFirstName() const {
    constexpr absl::string_view kSameName("\xff\0", 2);
    constexpr size_t kEntrySize = kPlaceSize + kSameName.size();
    if (count_ == 0 || entries_.remaining() / count_ < kEntrySize) return {};
    const absl::string_view path =
        ScriptPath(entries_.remaining() - count_ * kEntrySize + kSameName.size());
    if (path.empty()) return {};

    ByteReader reader = entries_;
    Lines lines;
    while (lines.size() < count_) {
      JitDump::SourceLine line = ReadPlace(reader);
      if (lines.empty()) {
        reader.Skip(path.size() + 1);
      } else if (reader.Bytes(kSameName.size()) != kSameName) {
        return {};
      }
      if (!reader.ok() || !IsInCode(line)) return {};
      line.file = path;
      lines.push_back(line);
    }
    return reader.remaining() < 8 ? lines : Lines();
  }

 private:
  static constexpr size_t kPlaceSize = 16;

  // The path in "JS:*f PATH:LINE:COLUMN", which may lack the column. `size` is that of the path
  // with its final zero, and perhaps the record's padding.
  absl::string_view ScriptPath(size_t size) const {
    absl::string_view name = code_.name;
    for (int i = 0; i < 2; ++i) {
      const size_t colon = name.find_last_not_of("0123456789");
      if (colon != absl::string_view::npos && name[colon] == ':') name = name.substr(0, colon);
    }
    const size_t space = name.find(' ', name.size() - std::min(name.size(), size));
    return space == absl::string_view::npos ? absl::string_view() : name.substr(space + 1);
  }

  JitDump::SourceLine ReadPlace(ByteReader& reader) const {
    JitDump::SourceLine line;
    line.offset = reader.U64() - first_start_;
    line.line = reader.U32();
    reader.Skip(4);  // A column or discriminator.
    return line;
  }

  bool IsInCode(const JitDump::SourceLine& line) const {
    return line.offset <= code_.size || line.offset - code_.size <= kElfHeaderSize;
  }

  const JitDump::Code& code_;
  ByteReader entries_;
  uint64_t first_start_ = 0;  // Where the code was before any move.
  uint64_t count_ = 0;
};

}  // namespace

std::optional<JitDump> JitDump::Parse(absl::string_view bytes) {
  JitDump dump;
  if (ByteReader(bytes).U32() != kMagic) dump.order = ByteOrder::kBig;
  ByteReader reader(bytes, dump.order);
  if (reader.U32() != kMagic) return std::nullopt;
  const uint32_t version = reader.U32();
  const uint32_t header_size = reader.U32();
  dump.machine = reader.U32();
  dump.is_from_v8 = reader.U32() == kV8Padding;
  reader.Skip(4);  // The pid, as the process knew it.
  dump.created = reader.U64();
  dump.times_are_cycles = (reader.U64() & 1) != 0;
  if (!reader.ok() || version > 2 || header_size < reader.position()) return std::nullopt;

  RecordReader records(dump.codes);
  for (reader.Seek(header_size); reader.remaining() >= kPrefixSize;) {
    const uint32_t type = reader.U32();
    const uint32_t size = reader.U32();
    const uint64_t time = reader.U64();
    if (size < kPrefixSize) {
      // Zeros are room that the writer had set aside.
      dump.is_damaged = dump.is_damaged || size != 0 || time != 0;
      break;
    }
    const absl::string_view body = reader.Bytes(size - kPrefixSize);
    if (reader.ok() && !records.Read(type, time, ByteReader(body, dump.order)))
      dump.is_damaged = true;
  }
  const auto by_time = [](const Code& a, const Code& b) { return a.time < b.time; };
  if (!std::is_sorted(dump.codes.begin(), dump.codes.end(), by_time)) {
    std::stable_sort(dump.codes.begin(), dump.codes.end(), by_time);
  }
  return dump;
}

std::vector<JitDump::SourceLine> JitDump::LinesOf(const Code& code) const {
  const LineTable table(code, order);
  std::vector<SourceLine> lines = table.Read();
  if (lines.empty() && is_from_v8) lines = table.ReadWithGarbledNames();
  if (lines.empty() && is_from_v8) lines = table.ReadWithGarbledFirstName();
  std::stable_sort(lines.begin(), lines.end(),
                   [](const SourceLine& a, const SourceLine& b) { return a.offset < b.offset; });
  const uint64_t first = lines.empty() ? 0 : lines.front().offset;
  if (first == kElfHeaderSize || (is_from_v8 && first > kElfHeaderSize)) {
    for (SourceLine& line : lines) line.offset -= kElfHeaderSize;
  }
  return lines;
}

}  // namespace profconv
