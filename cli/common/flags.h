#ifndef PROFCONV_CLI_COMMON_FLAGS_H_
#define PROFCONV_CLI_COMMON_FLAGS_H_

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/reason.h"

namespace profconv::cli {

// A command line in GNU's style, over getopt_long. A flag is declared as its help shows it:
// "--quiet", "--labels=LIST" or "-o, --output=PATH". The variables must outlive Parse.
class Flags {
 public:
  // Takes a flag's value. An error says what was expected: "a number".
  using Setter = std::function<absl::Status(absl::string_view value)>;

  // Later flags are listed under this heading.
  void Section(absl::string_view heading) { heading_ = std::string(heading); }

  void Add(absl::string_view form, absl::string_view help, Setter set);
  void Add(absl::string_view form, absl::string_view help, bool* given);
  void Add(absl::string_view form, absl::string_view help, std::string* value);
  // A whole number from 0 up.
  void Add(absl::string_view form, absl::string_view help, int* value);
  // Repeatable: each use appends.
  void Add(absl::string_view form, absl::string_view help, std::vector<std::string>* values);

  // One of some words, each of which stands for a value.
  template <typename T>
  void AddChoice(absl::string_view form, absl::string_view help, T* value,
                 std::vector<std::pair<std::string, T>> choices) {
    Add(form, help, [value, choices = std::move(choices)](absl::string_view word) {
      std::string words;
      for (const auto& [name, choice] : choices) {
        words += (words.empty() ? "one of " : ", ") + name;
        if (name != word) continue;
        *value = choice;
        return absl::OkStatus();
      }
      return absl::InvalidArgumentError(words);
    });
  }

  // What to add to a message that the library gives for this reason: "give the file as --binary".
  void AddRemedy(const Reason& reason, absl::string_view remedy) {
    remedies_.push_back({reason, std::string(remedy)});
  }

  // "; " and the remedy, or nothing.
  std::string RemedyFor(const Reason& reason) const;
  std::string RemedyFor(const absl::Status& error) const;

  // Sets the variables, and gives the arguments that are no flags.
  absl::StatusOr<std::vector<std::string>> Parse(int argc, char** argv);

  // The first flag under a heading that the command line had, such as "--pid". Empty if none.
  std::string FirstGiven(absl::string_view heading) const;

  std::string Help() const;

 private:
  struct Flag {
    std::string form;
    std::string help;
    std::string heading;
    char letter;  // 0 if it has none.
    std::string name;
    bool has_value;
    Setter set;
    bool is_given = false;
  };

  std::string heading_ = "Options";
  std::vector<Flag> flags_;
  std::vector<std::pair<Reason, std::string>> remedies_;
};

// The items of a comma-separated value, without blanks around them or empty ones.
std::vector<std::string> SplitList(absl::string_view list);

}  // namespace profconv::cli

#endif  // PROFCONV_CLI_COMMON_FLAGS_H_
