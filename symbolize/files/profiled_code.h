#ifndef PROFCONV_SYMBOLIZE_FILES_PROFILED_CODE_H_
#define PROFCONV_SYMBOLIZE_FILES_PROFILED_CODE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "profile/profile.h"
#include "symbolize/binary_store.h"
#include "symbolize/files/profile_files.h"
#include "symbolize/llvm/llvm.h"

namespace profconv {

// What the verified files behind a profile's locations hold, beyond names.
class ProfiledCode {
 public:
  // Both must outlive it.
  ProfiledCode(const Profile& profile, BinaryStore& binaries);

  // Empty if the file was not found.
  std::string PathOf(MappingId mapping) const;

  // The 16 bytes of MD5 that DWARF 5 has for the source file of one of a location's frames.
  std::optional<std::string> SourceChecksum(const Location& location, absl::string_view path) const;

  struct Function {
    RuntimeAddress start;  // That of the first instruction, whose own address is the linker's.
    RuntimeAddress limit;
    std::vector<MachineInstruction> instructions;
  };

  // The whole function that holds a location, from its binary or its jitdump. An error says why
  // not.
  absl::StatusOr<Function> Disassemble(LocationId location) const;

 private:
  FoundBinary Find(MappingId mapping) const;
  absl::StatusOr<Function> FromJitDump(LocationId location, int64_t pid) const;

  const Profile& profile_;
  const ProfileFiles files_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FILES_PROFILED_CODE_H_
