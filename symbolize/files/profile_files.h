#ifndef PROFCONV_SYMBOLIZE_FILES_PROFILE_FILES_H_
#define PROFCONV_SYMBOLIZE_FILES_PROFILE_FILES_H_

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/diagnostics.h"
#include "profile/profile.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/locate/recorded_file.h"

namespace profconv {

// Which file is behind each mapping of one profile. To the finder's judgement of a single file it
// adds what only the whole profile tells. Threads may share it.
class ProfileFiles {
 public:
  // Both must outlive it.
  ProfileFiles(const Profile& profile, BinaryFinder& finder);

  // The binary behind a mapping, or behind the locations without any. Where it gives neither a
  // binary nor a failure, the memory is no file's.
  FoundBinary Find(const Mapping* mapping) const;

  // Warns of each file that the user gave and that belongs to nothing in the profile.
  void WarnOfUnused(Diagnostics& diagnostics) const;

  BinaryFinder& finder() const { return finder_; }

 private:
  struct Unused {
    std::string path;
    const char* why;
  };

  bool IsClaimed(const ObjectFile& file) const;
  bool IsOfMainProgram(const Mapping& mapping) const;
  // Null if nothing does.
  const char* WhatSpeaksAgainst(const ObjectFile& file) const;
  bool FitsMainProgram(const ObjectFile& file) const;
  void ChooseMainProgram();

  const Profile& profile_;
  BinaryFinder& finder_;
  const RecordedFiles recorded_;
  absl::flat_hash_set<StringId> shared_ids_;  // Those that files of different names have.
  ObjectFile main_program_;  // A given file that matches nothing by build ID or name.
  std::vector<Unused> unused_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FILES_PROFILE_FILES_H_
