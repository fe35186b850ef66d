#include "converters/hpctoolkit/v4/db_file.h"

#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"

namespace profconv::hpctoolkit {
namespace {

constexpr int kMajorVersion = 4;
constexpr uint64_t kStringBytesPerFileByte = 64;
constexpr absl::string_view kRemedy = "; copy the database again, or rerun hpcprof";

}  // namespace

DbFile::DbFile(absl::string_view bytes, std::string name)
    : bytes_(bytes),
      name_(std::move(name)),
      string_allowance_(kStringBytesPerFileByte * bytes.size()) {}

absl::StatusOr<DbFile> DbFile::Open(absl::string_view bytes, const std::string& name,
                                    absl::string_view format) {
  ByteReader header(bytes);
  const bool known = header.Bytes(kDbMagic.size()) == kDbMagic && header.Bytes(4) == format;
  const int major = header.U8();
  const int minor = header.U8();
  if (!known || !header.ok()) {
    return BadInput(name, bytes.empty() ? "is empty" : "does not start as such a file does",
                    kRemedy);
  }
  if (major != kMajorVersion) {
    return BadInput(name, "is of an HPCToolkit database of version ", major, ".", minor,
                    ", and only 4.x is read; ", major > kMajorVersion ? "update profconv, or " : "",
                    "run an hpcprof that writes version 4 on the measurements");
  }
  if (!absl::EndsWith(bytes, absl::StrCat("_", format, ".db"))) {
    return BadInput(name, "is cut short: it ends at byte ", bytes.size(), " without its footer",
                    kRemedy);
  }
  return DbFile(bytes, name);
}

absl::string_view DbFile::StringAt(uint64_t pointer_offset) {
  const uint64_t offset = U64(pointer_offset);
  if (offset == 0 || !ok()) return {};
  ByteReader reader(bytes_);
  reader.Seek(offset);
  const absl::string_view text = reader.CString();
  if (!reader.ok()) Fail(pointer_offset, "a string lies outside the file");
  if (__builtin_sub_overflow(string_allowance_, text.size(), &string_allowance_)) {
    Fail(pointer_offset, "too many strings overlap");
  }
  return text;
}

Table DbFile::Check(const Table& table, uint64_t least_stride) {
  if (table.count == 0) return {};
  ByteReader reader(bytes_);
  reader.Seek(table.offset);
  reader.Array(table.count, table.stride);
  if (reader.ok() && table.stride >= least_stride) return table;
  Fail(table.offset, reader.ok() ? "the records are too short" : "data lies outside the file");
  return {};
}

void DbFile::Fail(uint64_t offset, absl::string_view problem) {
  if (ok()) status_ = BadInput(name_, "is damaged at byte ", offset, ": ", problem, kRemedy);
}

}  // namespace profconv::hpctoolkit
