#include "converters/legacy/maps/memory_map.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/path.h"
#include "converters/legacy/maps/link_addresses.h"
#include "converters/legacy/maps/map_rows.h"
#include "converters/legacy/maps/process_id.h"
#include "profile/mapping_traits.h"

namespace profconv::legacy {
namespace {

// These two bound what variables can expand to.
constexpr size_t kMaxPathSize = 4200;
constexpr size_t kMaxVariables = 64;

// In order of address. A line "NAME=VALUE" defines what "$NAME" means in later paths.
std::vector<MapRow> ReadMapRows(Source& source) {
  std::vector<MapRow> rows;
  std::map<std::string, std::string> variables;
  for (absl::string_view line; source.Next(line);) {
    line = WithoutLogPrefix(line);
    if (line.empty() || line[0] == '#' || IsMemoryMapHeading(line)) continue;
    std::optional<MapRow> row = MapRow::Parse(line);
    if (row && row->path.size() <= kMaxPathSize) absl::StrReplaceAll(variables, &row->path);
    const size_t equals = line.find('=');
    if (row && row->path.size() <= kMaxPathSize) {
      rows.push_back(*std::move(row));
    } else if (equals < line.size() && line.size() <= kMaxPathSize &&
               variables.size() < kMaxVariables) {
      variables[absl::StrCat("$", absl::StripAsciiWhitespace(line.substr(0, equals)))] =
          std::string(absl::StripAsciiWhitespace(line.substr(equals + 1)));
    } else {
      source.Reject("a row of the memory map");
    }
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](const MapRow& a, const MapRow& b) { return a.start < b.start; });
  return rows;
}

bool Continues(const MapRow& first, const MapRow& second) {
  return first.limit == second.start && first.path == second.path && first.inode == second.inode &&
         first.build_id == second.build_id &&
         first.offset + (first.limit - first.start) == second.offset;
}

// Servers copy their code to huge pages, which leaves anonymous memory where a part of the file
// was. The part that follows still tells which.
void RestoreCopiedCode(std::vector<MapRow>& rows) {
  for (size_t i = rows.size(); i-- > 1;) {
    MapRow& copy = rows[i - 1];
    const MapRow& next = rows[i];
    const uint64_t size = copy.limit - copy.start;
    if (!copy.is_code || !IsAnonymousMemory(copy.path) || IsAnonymousMemory(next.path) ||
        copy.limit != next.start || next.offset < size) {
      continue;
    }
    MapRow original = next;
    original.start = copy.start;
    original.limit = copy.limit;
    original.offset -= size;
    original.is_code = true;
    if (next.is_code || (i > 1 && Continues(rows[i - 2], original))) copy = std::move(original);
  }
}

// The code, with the pieces of each segment joined.
std::vector<MapRow> JoinCode(absl::Span<const MapRow> rows) {
  std::vector<MapRow> code;
  for (const MapRow& row : rows) {
    if (!row.is_code) continue;
    if (!code.empty() && Continues(code.back(), row)) {
      code.back().limit = row.limit;
    } else {
      code.push_back(row);
    }
  }
  return code;
}

absl::string_view FileName(absl::string_view path) { return BaseName(WithoutDeleted(path)); }

bool MayBeProgram(const MapRow& row) {
  return !IsAnonymousMemory(row.path) && row.path[0] != '[' && !IsSharedLibrary(row.path);
}

// Gives the mapping of each row.
std::vector<MappingId> AddMappings(absl::Span<const MapRow> code, std::optional<int64_t> pid,
                                   Profile& profile) {
  std::vector<MappingId> ids(code.size(), kNoMapping);
  const auto add = [&](const MapRow& row, absl::string_view path, uint64_t offset) {
    Mapping mapping = {RuntimeAddress(row.start), RuntimeAddress(row.limit), FileOffset(offset),
                       profile.strings.Intern(path), profile.strings.Intern(row.build_id)};
    mapping.inode = row.inode;
    profile.mappings.push_back(mapping);
    return static_cast<MappingId>(profile.mappings.size() - 1);
  };
  const size_t program = std::find_if(code.begin(), code.end(), MayBeProgram) - code.begin();
  if (program < code.size()) {
    ids[program] = add(code[program], code[program].path, code[program].offset);
  }
  MappingId generated = kNoMapping;
  for (size_t i = 0; i < code.size(); ++i) {
    if (i == program) continue;
    if (!IsAnonymousMemory(code[i].path)) {
      ids[i] = add(code[i], code[i].path, code[i].offset);
      continue;
    }
    if (generated == kNoMapping) {
      generated = add(code[i], pid ? JitMappingName(*pid) : "//anon", code[i].start);
    }
    RuntimeAddress& limit = profile.mappings[generated].limit;
    limit = std::max(limit, RuntimeAddress(code[i].limit));
    ids[i] = generated;
  }
  return ids;
}

}  // namespace

bool IsMemoryMapHeading(absl::string_view line) {
  return absl::EndsWith(line, "MAPPED_LIBRARIES:") || absl::EndsWith(line, "--- Memory map: ---");
}

bool StartsMemoryMap(absl::string_view line) {
  if (IsMemoryMapHeading(line)) return true;
  // Two numbers alone may be a damaged row of samples.
  const std::optional<MapRow> row = MapRow::Parse(line);
  return row && row->is_full;
}

void ReadMemoryMap(Conversion& conversion) {
  std::vector<MapRow> rows = ReadMapRows(conversion.source);
  const std::optional<int64_t> pid = FindProcessId(rows, conversion.path);
  RestoreCopiedCode(rows);
  const std::vector<MapRow> code = JoinCode(rows);
  Profile& profile = conversion.profile;
  const std::vector<MappingId> ids = AddMappings(code, pid, profile);
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    Location& location = profile.locations[id];
    const uint64_t address = location.address.value();
    const size_t after =
        std::partition_point(code.begin(), code.end(),
                             [&](const MapRow& row) { return row.start <= address; }) -
        code.begin();
    if (after > 0 && address < code[after - 1].limit) location.mapping = ids[after - 1];
  }
  // A raw dump's names are listed by the addresses as they ran.
  if (!conversion.is_raw_dump) UseLinkAddresses(rows, profile);
}

std::vector<bool> LocationsInLibraries(const Profile& profile,
                                       absl::Span<const absl::string_view> libraries) {
  std::vector<bool> is_library;
  for (const Mapping& mapping : profile.mappings) {
    const absl::string_view name = FileName(profile.strings[mapping.file]);
    is_library.push_back(std::any_of(libraries.begin(), libraries.end(), [&](auto library) {
      absl::string_view rest = name;
      if (!absl::ConsumePrefix(&rest, library)) return false;
      return absl::StartsWith(rest, ".so") ||
             (rest.size() > 1 && rest[0] == '-' && absl::ascii_isdigit(rest[1]));
    }));
  }
  std::vector<bool> is_inside(profile.locations.size());
  for (LocationId id = 0; id < is_inside.size(); ++id) {
    const MappingId mapping = profile.locations[id].mapping;
    is_inside[id] = mapping != kNoMapping && is_library[mapping];
  }
  return is_inside;
}

}  // namespace profconv::legacy
