#include "base/io/run_program.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/io/file.h"
#include "base/status.h"

namespace profconv {
namespace {

absl::StatusOr<std::string> ContentOf(const UniqueFd& file, absl::string_view name) {
  ASSIGN_OR_RETURN(const std::unique_ptr<MappedFile> mapped,
                   MappedFile::FromDescriptor(file.get(), name));
  return std::string(mapped->bytes());
}

}  // namespace

absl::StatusOr<std::string> RunProgram(std::vector<std::string> arguments, absl::string_view input,
                                       std::vector<std::string> settings) {
  const std::string& name = arguments.front();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const absl::Cleanup destroy = [&] { posix_spawn_file_actions_destroy(&actions); };

  // Files, unlike pipes, cannot fill up while one side waits for the other.
  std::array<UniqueFd, 3> streams;
  for (int fd = 0; fd < 3; ++fd) {
    ASSIGN_OR_RETURN(streams[fd], OpenTemporaryFile());
    posix_spawn_file_actions_adddup2(&actions, streams[fd].get(), fd);
  }
  RETURN_IF_ERROR(WriteAll(streams[STDIN_FILENO].get(), "a temporary file", input));
  lseek(streams[STDIN_FILENO].get(), 0, SEEK_SET);

  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  pid_t child = 0;
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto replaces = [&](const std::string& setting) {
      return absl::StartsWith(*entry, setting.substr(0, setting.find('=') + 1));
    };
    if (std::none_of(settings.begin(), settings.end(), replaces)) environment.push_back(*entry);
  }
  for (std::string& setting : settings) environment.push_back(setting.data());
  environment.push_back(nullptr);
  if (const int error =
          posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environment.data())) {
    return FileError(name, error);
  }
  int outcome = 0;
  while (waitpid(child, &outcome, 0) < 0) {
    if (errno != EINTR) return FileError(name, errno);
  }
  if (outcome == 0) return ContentOf(streams[STDOUT_FILENO], name);
  constexpr int kNotLoaded = 127;  // As the dynamic linker says of a missing library.
  if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == kNotLoaded) return FileError(name, ENOENT);
  ASSIGN_OR_RETURN(const std::string errors, ContentOf(streams[STDERR_FILENO], name));
  return absl::UnknownError(absl::StrCat(name, " failed", errors.empty() ? "" : ": ",
                                         errors.substr(0, errors.find('\n'))));
}

}  // namespace profconv
