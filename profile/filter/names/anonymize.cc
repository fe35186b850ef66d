#include "profile/filter/names/anonymize.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "profile/builder.h"
#include "profile/filter/pattern.h"
#include "profile/mapping_traits.h"
#include "profile/rebuild.h"
#include "profile/sample_types.h"
#include "profile/threads.h"

namespace profconv {
namespace {

// A path inside a name, as in "(lambda at /home/a/b.cc:3:4)". The packages of Go and Java have
// slashes too, so a path is known by how it starts, or by the kind of file that it ends in.
constexpr std::pair<absl::string_view, absl::string_view> kPathsInNames[] = {
    // A URL's query and host.
    {R"((\b[a-z][-a-z+]*://[^\s?#]*)[?#][^\s:)]*)", R"(\1)"},
    {R"(\b[a-z][-a-z+]*://[^/\s)]*)", "/"},
    // A folder's name may have blanks and brackets, but ":3" ends a path.
    {R"((^|[\s(\[<{:=@'"`,;*~^+])(?:\.{0,2}/|[A-Za-z]:[/\\]|\\\\)(?:(?:[^/\\:]|:[^/\\\d])*[/\\])+)",
     R"(\1)"},
    {R"((^|[\s(\[<{:=@'"`,;])(?:[^\s/\\()\[\]<>{}:=@'"`,;]+[/\\])+)"
     R"(([^\s/\\]+\.(?:py[xiw]?|[cm]?js|[jt]sx|ts|rb|php|lua|pl|pm|cc|cpp|cxx|hpp|rs|so)\b)"
     R"(|[^\s/\\]+\.\w+:\d))",
     R"(\1\2)"},
};

// What makes a thread's name more than a name: arguments, an account, an address or a domain.
constexpr absl::string_view kPrivateText =
    R"(\s--?\w|[=@]|\d+\.\d+\.\d+\.\d+|\w\.(com|net|org|io|local|internal|lan|corp)\b)";

// Labels whose text comes from the program or from the profiler.
bool IsOfTheProgram(absl::string_view key) {
  for (const absl::string_view known : {kThreadNameLabel, kProcessNameLabel, kBaseLabelKey}) {
    if (key == known) return true;
  }
  for (const char* known : {"class", "state", "execution_mode", "data_src", "category"}) {
    if (key == known) return true;
  }
  return false;
}

bool NamesAHost(absl::string_view text, const Origin& origin) {
  const auto is_named = [&](absl::string_view host) {
    return !host.empty() && absl::StrContains(text, host.substr(0, host.find('.')));
  };
  return is_named(origin.host) ||
         std::any_of(origin.other_hosts.begin(), origin.other_hosts.end(), is_named);
}

std::string WithoutFolders(absl::string_view path) {
  if (path == "//anon") return std::string(path);
  if (const size_t scheme = path.find("://"); scheme != absl::string_view::npos) {
    path = path.substr(0, path.find_first_of("?#", scheme));
    if (path.find('/', scheme + 3) == absl::string_view::npos) return "";  // Only a host.
  }
  return std::string(path.substr(path.find_last_of("/\\") + 1));
}

class Anonymizer {
 public:
  explicit Anonymizer(Profile& profile) : profile_(profile), strings_(profile.strings) {
    for (const auto& [expression, text] : kPathsInNames) {
      paths_in_names_.emplace_back(Pattern::Constant(expression), text);
    }
  }

  void Run() {
    DropUnusedMappings();
    ShortenMappings();
    for (Function& function : profile_.functions) {
      function = {Name(function.name), Name(function.system_name), Path(function.file),
                  function.start_line};
    }
    SampleEdits edits;
    edits.labels = [&](std::vector<Label>& labels) {
      for (Label& label : labels) EditLabel(label);
    };
    edits.thread = [&](Thread& thread) {
      EditText(kThreadNameLabel, thread.name);
      EditText(kProcessNameLabel, thread.process_name);
    };
    const Profile old = TakeSamples(profile_);
    ProfileBuilder builder(profile_);
    SampleCopier(old, builder, std::move(edits)).CopyAll();
    profile_.origin = {};
    profile_.doc_url = 0;
  }

 private:
  // The first stays, since it is the main program.
  void DropUnusedMappings() {
    std::vector<Mapping> used;
    std::vector<MappingId> ids(profile_.mappings.size(), kNoMapping);
    const auto keep = [&](MappingId id) {
      if (ids[id] == kNoMapping) {
        ids[id] = used.size();
        used.push_back(profile_.mappings[id]);
      }
      return ids[id];
    };
    if (!ids.empty()) keep(0);
    for (LocationId id = 0; id < profile_.locations.size(); ++id) {
      MappingId& mapping = profile_.locations[id].mapping;
      if (mapping != kNoMapping) mapping = keep(mapping);
    }
    profile_.mappings = std::move(used);
  }

  // Of the comments only the marks stay, which keep a symbolizer from giving wrong names.
  void ShortenMappings() {
    std::set<std::pair<StringId, Mark>> marks;
    const std::vector<StringId> comments = std::exchange(profile_.comments, {});
    for (const StringId comment : std::set<StringId>(comments.begin(), comments.end())) {
      for (const Mark mark : {Mark::kRebased, Mark::kReplaced}) {
        const auto file = MarkedFile(strings_[comment], mark);
        if (file) marks.emplace(strings_.Intern(*file), mark);
      }
    }
    for (Mapping& mapping : profile_.mappings) {
      const StringId path = std::exchange(mapping.file, Path(mapping.file));
      mapping.inode = mapping.inode_generation = 0;
      for (const Mark mark : {Mark::kRebased, Mark::kReplaced}) {
        if (marks.erase({path, mark}) != 0) AddMark(profile_, mapping, mark);
      }
    }
  }

  StringId Path(StringId path) {
    const auto [entry, is_new] = paths_.try_emplace(path);
    if (is_new) entry->second = strings_.Intern(WithoutFolders(strings_[path]));
    return entry->second;
  }

  StringId Name(StringId name) {
    const auto [entry, is_new] = names_.try_emplace(name, name);
    if (is_new && strings_[name].find_first_of("/\\") != absl::string_view::npos) {
      std::string text(strings_[name]);
      for (const auto& [pattern, replacement] : paths_in_names_) pattern.Replace(replacement, text);
      entry->second = strings_.Intern(text.empty() ? "/" : text);
    }
    return entry->second;
  }

  StringId LabelText(StringId key, StringId text) {
    const auto [entry, is_new] = label_texts_.try_emplace({key, text}, text);
    if (!is_new) return entry->second;
    const bool stays = IsOfTheProgram(strings_[key]) && Name(text) == text &&
                       !private_text_.MatchesPart(strings_[text]) &&
                       !NamesAHost(strings_[text], profile_.origin);
    if (stays) return text;
    constexpr size_t kLongestKey = 40;
    return entry->second = strings_.Intern(
               absl::StrCat(strings_[key].substr(0, kLongestKey), "-", ++label_counts_[key]));
  }

  void EditLabel(Label& label) {
    // HPCToolkit knows a node by its host's number.
    if (label.str == 0 && strings_[label.key] == "node") {
      label = {label.key, strings_.Intern(absl::StrCat(label.num))};
    }
    if (label.str != 0) label.str = LabelText(label.key, label.str);
  }

  void EditText(absl::string_view key, std::string& text) {
    if (text.empty()) return;
    text = std::string(strings_[LabelText(strings_.Intern(key), strings_.Intern(text))]);
  }

  Profile& profile_;
  StringTable& strings_;
  std::vector<std::pair<Pattern, absl::string_view>> paths_in_names_;
  const Pattern private_text_ = Pattern::Constant(kPrivateText);
  absl::flat_hash_map<StringId, StringId> paths_;
  absl::flat_hash_map<StringId, StringId> names_;
  absl::flat_hash_map<std::pair<StringId, StringId>, StringId> label_texts_;
  absl::flat_hash_map<StringId, int64_t> label_counts_;
};

}  // namespace

void Anonymize(Profile& profile) { Anonymizer(profile).Run(); }

}  // namespace profconv
