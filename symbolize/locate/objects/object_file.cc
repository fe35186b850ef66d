#include "symbolize/locate/objects/object_file.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"

namespace profconv {

absl::StatusOr<ObjectFile> ObjectFile::Open(const std::string& path) {
  absl::StatusOr<std::unique_ptr<ElfFile>> as_elf = ElfFile::Open(path);
  if (as_elf.ok()) return ObjectFile{*std::move(as_elf)};
  if (!absl::IsInvalidArgument(as_elf.status())) return as_elf.status();
  ASSIGN_OR_RETURN(SharedForeign other, ForeignFile::Open(path));
  if (other == nullptr) return BadInput(path, "not an ELF file, nor Mach-O, PE, PDB or GSYM");
  return ObjectFile{nullptr, std::move(other)};
}

absl::StatusOr<ObjectFile> ObjectFile::FromBytes(std::string bytes, const std::string& path) {
  if (ForeignFile::HasMagic(bytes)) {
    return ObjectFile{nullptr, ForeignFile::FromBytes(std::move(bytes), path)};
  }
  ASSIGN_OR_RETURN(SharedElf as_elf, ElfFile::FromBytes(std::move(bytes), path));
  return ObjectFile{std::move(as_elf)};
}

std::vector<std::string> ObjectFile::ids() const {
  std::vector<std::string> all;
  if (elf != nullptr) {
    if (!elf->build_id().empty()) all.push_back(elf->build_id());
    return all;
  }
  for (const ForeignFile::Image& image : foreign->images()) {
    if (!image.id.empty()) all.push_back(image.id);
    if (!image.code_id.empty()) all.push_back(image.code_id);
  }
  return all;
}

bool ObjectFile::HasId(absl::string_view recorded) const {
  if (elf == nullptr) return foreign->FindImage(recorded) != nullptr;
  return BuildIdMatches(recorded, elf->build_id()) ||
         (recorded.size() % 2 == 1 &&
          absl::EqualsIgnoreCase(recorded, BreakpadIdOfElf(elf->build_id())));
}

bool ObjectFile::HasNameOf(absl::string_view recorded_path) const {
  const std::string name = ToValidUtf8(BinaryName(recorded_path));
  const std::string own = ToValidUtf8(BaseName(path()));
  if (elf != nullptr) return own == name || own == name + ".debug";
  switch (foreign->format()) {
    case ForeignFile::Format::kPe:
      return absl::EqualsIgnoreCase(own, name);
    case ForeignFile::Format::kPdb:
      return absl::EqualsIgnoreCase(own, PdbNameOf(name));
    case ForeignFile::Format::kGsym:
      return own == name + ".gsym";
    default:
      return own == name;
  }
}

bool ObjectFile::is_debug_only() const {
  if (elf != nullptr) return elf->is_debug_only();
  return !foreign->is_damaged() && foreign->images()[0].is_debug_only;
}

bool AreOfOneBuild(const ObjectFile& a, const ObjectFile& b) {
  const std::vector<std::string> ids = a.ids();
  if (!ids.empty() && !b.ids().empty()) return b.HasId(ids[0]);
  if (a.elf == nullptr || b.elf == nullptr) return a.bytes() == b.bytes();
  const auto text_of = [](const ElfFile& file) {
    const auto is_text = [](const ElfFile::Section& section) { return section.name == ".text"; };
    const auto at = std::find_if(file.sections().begin(), file.sections().end(), is_text);
    return at != file.sections().end() ? *at : ElfFile::Section();
  };
  const ElfFile::Section x = text_of(*a.elf);
  const ElfFile::Section y = text_of(*b.elf);
  return x.size != 0 && x.address == y.address && x.size == y.size &&
         (x.bytes.empty() || y.bytes.empty() || x.bytes == y.bytes);
}

std::string PdbNameOf(absl::string_view binary_name) {
  return absl::StrCat(binary_name.substr(0, binary_name.rfind('.')), ".pdb");
}

}  // namespace profconv
