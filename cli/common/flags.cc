#include "cli/common/flags.h"

#include <getopt.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace profconv::cli {
namespace {

constexpr int kFirstLongCode = 256;
constexpr size_t kHelpColumn = 26;
constexpr size_t kHelpWidth = 100;

void AppendWrapped(absl::string_view form, absl::string_view help, std::string& out) {
  std::string line = absl::StrCat("  ", form, " ");
  const auto flush = [&] {
    absl::StrAppend(&out, absl::StripTrailingAsciiWhitespace(line), "\n");
    line.clear();
  };
  if (line.size() >= kHelpColumn) flush();
  for (const absl::string_view word : absl::StrSplit(help, ' ')) {
    if (line.size() + word.size() > kHelpWidth) flush();
    line.resize(std::max(line.size(), kHelpColumn), ' ');
    absl::StrAppend(&line, word, " ");
  }
  flush();
}

}  // namespace

void Flags::Add(absl::string_view form, absl::string_view help, Setter set) {
  const char letter = form[1] == '-' ? '\0' : form[1];
  absl::string_view name = form.substr(form.find("--") + 2);
  name = name.substr(0, name.find('='));
  flags_.push_back({std::string(form), std::string(help), heading_, letter, std::string(name),
                    absl::StrContains(form, '='), std::move(set)});
}

void Flags::Add(absl::string_view form, absl::string_view help, bool* given) {
  Add(form, help, [given](absl::string_view) {
    *given = true;
    return absl::OkStatus();
  });
}

void Flags::Add(absl::string_view form, absl::string_view help, std::string* value) {
  Add(form, help, [value](absl::string_view text) {
    *value = std::string(text);
    return absl::OkStatus();
  });
}

void Flags::Add(absl::string_view form, absl::string_view help, int* value) {
  Add(form, help, [value](absl::string_view text) {
    if (absl::SimpleAtoi(text, value) && *value >= 0) return absl::OkStatus();
    return absl::InvalidArgumentError("a whole number from 0 up");
  });
}

void Flags::Add(absl::string_view form, absl::string_view help, std::vector<std::string>* values) {
  Add(form, help, [values](absl::string_view text) {
    values->emplace_back(text);
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<std::string>> Flags::Parse(int argc, char** argv) {
  // "-" keeps the arguments in order, and ":" tells a missing value from an unknown flag.
  std::string letters = "-:";
  std::vector<option> options;
  for (const Flag& flag : flags_) {
    if (flag.letter != '\0') letters.append(1, flag.letter).append(flag.has_value ? ":" : "");
    options.push_back({flag.name.c_str(), flag.has_value ? required_argument : no_argument, nullptr,
                       kFirstLongCode + static_cast<int>(options.size())});
  }
  options.push_back({});

  std::vector<std::string> arguments;
  optind = 0;
  for (int word = 1;; word = optind) {
    const int code = getopt_long(argc, argv, letters.c_str(), options.data(), nullptr);
    if (code == -1) break;
    if (code == 1) {
      arguments.emplace_back(optarg);
      continue;
    }
    const absl::string_view typed = argv[word];
    // pprof's "-focus=x" would otherwise be "-f -o cus=x".
    if (std::any_of(flags_.begin(), flags_.end(), [&](const Flag& f) {
          return typed.substr(1, typed.find('=') - 1) == f.name && f.name.size() > 1;
        })) {
      return absl::InvalidArgumentError(absl::StrCat(typed, " needs two dashes: -", typed));
    }
    if (code == ':') return absl::InvalidArgumentError(absl::StrCat(typed, " needs a value"));
    if (code == '?' && optopt >= kFirstLongCode) {
      return absl::InvalidArgumentError(absl::StrCat(typed, ": this flag takes no value"));
    }
    // No abbreviations: a later release's new flag would break the scripts that used one.
    const auto flag = std::find_if(flags_.begin(), flags_.end(), [&](const Flag& f) {
      return code < kFirstLongCode ? f.letter == code
                                   : typed.substr(2, typed.find('=') - 2) == f.name;
    });
    if (flag == flags_.end()) {
      return absl::InvalidArgumentError(absl::StrCat("unknown flag ", typed));
    }
    flag->is_given = true;
    const absl::string_view value = flag->has_value ? optarg : "";
    if (const absl::Status status = flag->set(value); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--", flag->name, "=", value, ": expected ", status.message()));
    }
  }
  arguments.insert(arguments.end(), argv + optind, argv + argc);
  return arguments;
}

std::string Flags::FirstGiven(absl::string_view heading) const {
  for (const Flag& flag : flags_) {
    if (flag.is_given && flag.heading == heading) return "--" + flag.name;
  }
  return "";
}

std::string Flags::RemedyFor(const Reason& reason) const {
  for (const auto& [known, remedy] : remedies_) {
    if (known == reason) return absl::StrCat("; ", remedy);
  }
  return "";
}

std::string Flags::RemedyFor(const absl::Status& error) const {
  for (const auto& [known, remedy] : remedies_) {
    if (HasReason(error, known)) return RemedyFor(known);
  }
  return "";
}

std::string Flags::Help() const {
  std::string help;
  absl::string_view heading;
  for (const Flag& flag : flags_) {
    if (flag.heading != heading) absl::StrAppend(&help, "\n", flag.heading, ":\n");
    heading = flag.heading;
    AppendWrapped(flag.form, flag.help, help);
  }
  return help;
}

std::vector<std::string> SplitList(absl::string_view list) {
  std::vector<std::string> items;
  for (const absl::string_view item : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    items.emplace_back(absl::StripAsciiWhitespace(item));
  }
  return items;
}

}  // namespace profconv::cli
