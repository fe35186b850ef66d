#include "symbolize/locate/objects/foreign_file.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/io/byte_reader.h"
#include "base/status.h"
#include "symbolize/locate/objects/headers.h"

namespace profconv {
namespace {

using Format = ForeignFile::Format;

std::optional<Format> FormatOf(absl::string_view start) {
  if (IsMachO(start)) return Format::kMachO;
  if (absl::StartsWith(start, kPeMagic)) return Format::kPe;
  if (absl::StartsWith(start, kPdbMagic)) return Format::kPdb;
  if (absl::StartsWith(start, "MYSG") || absl::StartsWith(start, "GSYM")) return Format::kGsym;
  return std::nullopt;
}

std::optional<ForeignFile::Image> ReadGsymImage(absl::string_view bytes) {
  ByteReader header(bytes, bytes[0] == 'G' ? ByteOrder::kBig : ByteOrder::kLittle);
  header.Skip(7);  // The magic number, the version, and the size of an address.
  const uint8_t id_size = header.U8();
  header.Skip(12);  // The lowest address, and the number of functions.
  const uint64_t strings_offset = header.U32();
  const uint64_t strings_size = header.U32();
  ForeignFile::Image image = {bytes, absl::BytesToHexString(header.Bytes(id_size))};
  if (!header.ok() || strings_offset + strings_size > bytes.size()) return std::nullopt;
  image.has_debug_info = image.is_debug_only = true;
  return image;
}

}  // namespace

bool ForeignFile::Image::HasId(absl::string_view recorded) const {
  // Breakpad gives a UUID the age 0.
  return !recorded.empty() &&
         (absl::EqualsIgnoreCase(recorded, id) || absl::EqualsIgnoreCase(recorded, code_id) ||
          (!id.empty() && id.size() % 2 == 0 &&
           absl::EqualsIgnoreCase(recorded, absl::StrCat(id, "0"))));
}

bool ForeignFile::Image::IsCode(uint64_t from_base) const {
  return std::any_of(code.begin(), code.end(),
                     [&](const Code& part) { return from_base - part.from_base < part.size; });
}

bool ForeignFile::HasMagic(absl::string_view start) { return FormatOf(start).has_value(); }

absl::StatusOr<std::unique_ptr<ForeignFile>> ForeignFile::Open(const std::string& path) {
  std::unique_ptr<ForeignFile> file(new ForeignFile);
  ASSIGN_OR_RETURN(file->mapped_, MappedFile::Open(path));
  file->path_ = path;
  file->bytes_ = file->mapped_->bytes();
  if (!file->Parse()) file = nullptr;
  return file;
}

std::unique_ptr<ForeignFile> ForeignFile::FromBytes(std::string bytes, std::string path) {
  std::unique_ptr<ForeignFile> file(new ForeignFile);
  file->path_ = std::move(path);
  file->owned_ = std::move(bytes);
  file->bytes_ = file->owned_;
  return file->Parse() ? std::move(file) : nullptr;
}

bool ForeignFile::Parse() {
  const std::optional<Format> format = FormatOf(bytes_);
  if (!format) return false;
  format_ = *format;
  if (format_ == Format::kMachO) {
    images_ = ReadMachOImages(bytes_);
    return true;
  }
  std::optional<Image> image = format_ == Format::kPe    ? ReadPeImage(bytes_)
                               : format_ == Format::kPdb ? ReadPdbImage(bytes_)
                                                         : ReadGsymImage(bytes_);
  if (image) images_.push_back(*std::move(image));
  return true;
}

const ForeignFile::Image* ForeignFile::FindImage(absl::string_view id) const {
  for (const Image& image : images_) {
    if (image.HasId(id)) return &image;
  }
  return nullptr;
}

}  // namespace profconv
