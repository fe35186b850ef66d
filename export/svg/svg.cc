#include "export/svg/svg.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text.h"
#include "export/svg/layout.h"
#include "export/svg/xml_text.h"
#include "profile/sample_types.h"
#include "report/flame/stack_tree.h"
#include "report/frame_kind.h"
#include "report/stacks.h"
#include "report/text/values.h"

namespace profconv {
namespace svg {
namespace {

// In pixels.
constexpr int kWidth = 1200;
constexpr int kMargin = 12;
constexpr int kGraphWidth = kWidth - 2 * kMargin;
constexpr int kTop = 58;
constexpr size_t kRowHeight = 18;
constexpr double kLetterWidth = 6.65;
constexpr double kNarrowest = 0.5;

constexpr size_t kMaxRows = 1000;
constexpr size_t kLongestTitle = 500;
constexpr size_t kPieceSize = size_t{64} << 10;

// The colours are those of the page's light theme: report/flame/page/style.css.
struct Colour {
  double red;
  double green;
  double blue;

  Colour Towards(const Colour& other, double part) const {
    return {red + (other.red - red) * part, green + (other.green - green) * part,
            blue + (other.blue - blue) * part};
  }

  std::string Css() const {
    return absl::StrFormat("#%02x%02x%02x", std::lround(red), std::lround(green),
                           std::lround(blue));
  }
};

struct Paint {
  const char* meaning;
  Colour colour;
};

constexpr Paint kKindPaints[kFrameKindCount] = {
    {"native", {251, 174, 112}}, {"inlined", {249, 219, 118}},   {"kernel", {141, 200, 236}},
    {"JIT", {134, 213, 160}},    {"no symbol", {205, 199, 193}},
};
constexpr Colour kRootColour = {220, 222, 229};
constexpr Colour kSame = {225, 226, 229};
constexpr Colour kMore = {245, 102, 92};
constexpr Colour kLess = {92, 158, 245};
constexpr Colour kWhite = {255, 255, 255};

// As in the page: strong for a change that is large beside the whole, or beside the box.
Colour ColourOfChange(const Box& box, double whole) {
  const double change = std::abs(box.after - box.before);
  const double strength =
      std::max(std::sqrt(change / (0.05 * whole)), 0.8 * change / std::max(box.after, box.before));
  return kSame.Towards(box.after > box.before ? kMore : kLess, std::min(1.0, strength));
}

// Neighbours of one kind differ a little, so that the eye can follow a function.
Colour ColourOfCode(const Box& box) {
  if (box.depth == 0) return kRootColour;
  const uint32_t shade = (box.name * uint32_t{0x9e3779b1} >> 16) % 7;
  return kKindPaints[static_cast<size_t>(box.kind)].colour.Towards(kWhite, 0.045 * shade);
}

class Picture {
 public:
  Picture(const Profile& profile, const StackTable& stacks, size_t sample_type,
          std::vector<Box> boxes)
      : stacks_(stacks),
        boxes_(std::move(boxes)),
        type_(profile.strings[profile.sample_types[sample_type].type]),
        unit_(profile.strings[profile.sample_types[sample_type].unit]),
        totals_(stacks.Total(sample_type)),
        is_signed_(stacks.is_difference() || (!boxes_.empty() && boxes_[0].before > 0)) {}

  absl::Status Write(absl::string_view heading, Sink& sink) {
    AddHead(heading);
    AddLegend();
    for (const Box& box : boxes_) {
      AddBox(box);
      if (text_.size() >= kPieceSize) RETURN_IF_ERROR(sink.Write(std::exchange(text_, {})));
    }
    return sink.Write(text_ + "</svg>\n");
  }

 private:
  // "1.25s, 12.0%", or "+1.25s, +12.0%".
  std::string Amount(double value) const {
    return absl::StrCat(is_signed_ ? ReadableChange(value, unit_) : ReadableValue(value, unit_),
                        ", ", is_signed_ && value > 0 ? "+" : "",
                        Percent(value, static_cast<double>(totals_.whole)));
  }

  std::string Summary() const {
    if (boxes_.empty()) return "No samples";
    const auto net = static_cast<double>(totals_.net);
    const std::string total = is_signed_ ? Amount(net) : ReadableValue(net, unit_);
    return absl::StrCat(type_, ": ", total, UnitAfterTotal(type_, unit_),
                        stacks_.is_difference() ? " (a width is before plus after)" : "");
  }

  void AddHead(absl::string_view heading) {
    const size_t rows = boxes_.empty() ? 0 : boxes_.back().depth + 1;
    absl::StrAppendFormat(&text_,
                          R"svg(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d"
 font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="11" fill="#1c1e24">
<defs><pattern id="stripes" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
<path d="M0 0h2.5v7H0z" fill="#fff" opacity="0.4"/></pattern></defs>
<path d="M0 0H%1$dV%2$dH0z" fill="#fff"/>
<text x="%3$d" y="26" font-size="16" font-weight="bold">%4$s</text>
<text x="%3$d" y="45" fill="#666b78">%5$s</text>
)svg",
                          kWidth, kTop + rows * kRowHeight + kMargin, kMargin,
                          XmlText(heading, 120), XmlText(Summary(), 110));
  }

  void AddLegend() {
    std::vector<Paint> paints = {{"less", kLess}, {"same", kSame}, {"more", kMore}};
    if (!is_signed_) {
      paints.clear();
      std::array<bool, kFrameKindCount> is_used = {};
      for (const Box& box : boxes_) is_used[static_cast<size_t>(box.kind)] |= box.depth > 0;
      for (size_t kind = 0; kind < is_used.size(); ++kind) {
        if (is_used[kind]) paints.push_back(kKindPaints[kind]);
      }
    }
    double x = kWidth - kMargin;
    for (auto paint = paints.rbegin(); paint != paints.rend(); ++paint) {
      x -= kLetterWidth * static_cast<double>(absl::string_view(paint->meaning).size());
      absl::StrAppendFormat(&text_,
                            R"(<circle cx="%.1f" cy="41" r="5" fill="%s"/>)"
                            R"(<text x="%.1f" y="45" fill="#666b78">%s</text>)"
                            "\n",
                            x - 10, paint->colour.Css(), x, paint->meaning);
      x -= 30;
    }
  }

  void AddBox(const Box& box) {
    const double scale = kGraphWidth / boxes_[0].width();
    const double x = kMargin + box.left * scale;
    const double width = std::max(box.width() * scale - 0.6, 0.4);
    const size_t y = kTop + box.depth * kRowHeight;
    const absl::string_view name = box.depth == 0 ? "all" : stacks_.names()[box.name];
    const bool is_marked = stacks_.is_difference() && box.is_one_sided;
    const absl::string_view mark = !is_marked ? "" : box.after > 0 ? "new: " : "gone: ";
    const std::string sides = !stacks_.is_difference()
                                  ? ""
                                  : absl::StrCat(ReadableValue(box.before, unit_), " to ",
                                                 ReadableValue(box.after, unit_), ": ");
    const Colour colour =
        is_signed_ ? ColourOfChange(box, static_cast<double>(totals_.whole)) : ColourOfCode(box);
    absl::StrAppendFormat(
        &text_,
        R"(<g><title>%s%s (%s%s)</title><rect x="%.2f" y="%d" width="%.2f" height="%d" rx="2" fill="%s"/>)",
        mark, XmlText(name, kLongestTitle), sides, XmlText(Amount(box.after - box.before), 80), x,
        y, width, kRowHeight - 1, colour.Css());
    if (is_marked) {
      absl::StrAppendFormat(&text_,
                            R"svg(<path d="M%.2f %dh%.2fv%dH%.2fz" fill="url(#stripes)"/>)svg", x,
                            y, width, kRowHeight - 1, x);
    }
    if (const auto columns = static_cast<size_t>(std::max(0.0, width - 6) / kLetterWidth);
        columns >= 3) {
      const absl::string_view shown_mark = columns >= mark.size() + 6 ? mark : "";
      absl::StrAppendFormat(&text_, R"(<text x="%.2f" y="%d">%s%s</text>)", x + 4, y + 12,
                            shown_mark, XmlName(name, columns - shown_mark.size()));
    }
    text_ += "</g>\n";
  }

  const StackTable& stacks_;
  const std::vector<Box> boxes_;
  const absl::string_view type_;
  const absl::string_view unit_;
  const StackTable::Totals totals_;
  const bool is_signed_;
  std::string text_;  // Not yet written.
};

}  // namespace
}  // namespace svg

absl::Status WriteSvg(const Profile& profile, Sink& sink, Diagnostics& diagnostics,
                      const ExportOptions& options) {
  ASSIGN_OR_RETURN(const size_t sample_type, ChooseSampleType(profile, options.sample_type));
  RETURN_IF_ERROR(flame::CheckFrameCount(profile));
  WarnOfSaturation(profile, sample_type, diagnostics);
  const StackTable stacks(profile, diagnostics);
  svg::Layout layout =
      svg::LayOut(profile, stacks, sample_type, svg::kNarrowest / svg::kGraphWidth, svg::kMaxRows);
  if (layout.is_cut) {
    diagnostics.Note(absl::StrCat("the picture shows only the first ", svg::kMaxRows, " rows"));
  }
  return svg::Picture(profile, stacks, sample_type, std::move(layout.boxes))
      .Write(Heading(profile, options.title), sink);
}

}  // namespace profconv
