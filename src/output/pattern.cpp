#include "output/pattern.h"

#include <fnmatch.h>

#include "base/error.h"
#include "base/text.h"

namespace limn {
namespace {

constexpr size_t most_digits = 20;

/// A name from a file, as one harmless step of a path.
std::string as_one_step(std::string text) {
  constexpr size_t longest = 120;
  for (char& letter : text) {
    if (letter == '/' || letter == '\\' || static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f) letter = '_';
  }
  if (text.empty() || text[0] == '.' || text[0] == '-') text.replace(0, 1, "_");
  return text.substr(0, longest);
}

std::string without_climbing(const std::string& name) {
  Path path;
  for (const Path& step : Path(name).relative_path()) path /= step == ".." || step == "." ? Path("_") : step;
  return path;
}

}  // namespace

Pattern::Pattern(std::string text) : text_(std::move(text)) {
  for (std::string_view rest = text_; !rest.empty();) {
    const size_t after_digits = std::min(rest.find_first_not_of("0123456789", 1), rest.size());
    size_t length = 1;
    if (rest[0] == '#') {
      length = std::min(rest.find_first_not_of('#'), rest.size());
      pieces_.push_back({Slot::Frame, "", length});
    } else if (rest[0] == '%' && rest.substr(after_digits).starts_with('d') &&
               (after_digits == 1 || rest[1] == '0' || after_digits == 2)) {
      length = after_digits + 1;
      pieces_.push_back({Slot::Frame, "", parse_number<size_t>(rest.substr(1, after_digits - 1)).value_or(1)});
    } else if (rest.starts_with("{#}")) {
      length = 3;
      pieces_.push_back({Slot::Text, "#"});
    } else if (rest[0] == '{' && !rest.starts_with("{{")) {
      length = take_braces(rest);
    } else {
      if (rest.starts_with("{{") || rest.starts_with("}}") || rest.starts_with("%%")) length = 2;
      if (pieces_.empty() || pieces_.back().slot != Slot::Text) pieces_.push_back({Slot::Text, ""});
      pieces_.back().text += rest[0];
    }
    if (pieces_.back().digits > most_digits) bad_input("{}: a frame number has at most {} digits", text_, most_digits);
    rest.remove_prefix(length);
  }
}

size_t Pattern::take_braces(std::string_view rest) {
  const std::vector<std::string> names = {"name", "ext", "view", "variant", "size", "frame"};
  const size_t end = rest.find('}');
  if (end == std::string_view::npos)
    bad_input("{}: a brace is not closed; write {{{{ for one that is meant as it is", text_);
  const std::vector<std::string_view> words = split(rest.substr(1, end - 1), ":");
  const auto found = std::ranges::find(names, lower_case(std::string(words[0])));
  if (found == names.end())
    bad_input("{}: unknown placeholder {{{}}}; {}", text_, words[0], suggestion(words[0], names));
  const auto slot = Slot(1 + (found - names.begin()));
  const std::optional<size_t> digits =
      words.size() == 1 ? 1 : parse_number<size_t>(words[1].substr(0, words[1].find('d')));
  if (!digits || words.size() > (slot == Slot::Frame ? 2 : 1))
    bad_input("{}: only a frame takes a width, as in {{frame:4}}", text_);
  pieces_.push_back({slot, "", *digits});
  return end + 1;
}

bool Pattern::has(Slot slot) const { return std::ranges::count(pieces_, slot, &Piece::slot) > 0; }

std::string Pattern::text_of(const Piece& piece, const NameParts& parts) {
  switch (piece.slot) {
    case Slot::Name: return without_climbing(parts.name);
    case Slot::Ext: return as_one_step(parts.ext);
    case Slot::View: return as_one_step(parts.view);
    case Slot::Variant: return as_one_step(parts.variant);
    case Slot::Size: return parts.size;
    case Slot::Frame: return fmt::format("{:0{}}", parts.frame, std::max<size_t>(piece.digits, 1));
    default: return piece.text;
  }
}

Path Pattern::expand(const NameParts& parts) const { return start(parts, *this); }

std::string Pattern::start(const NameParts& parts, const Pattern& fixed) const {
  std::string path;
  for (const Piece& piece : pieces_) {
    const bool is_open = piece.slot > Slot::Ext || (piece.slot == Slot::Ext && parts.ext.empty());
    if (is_open && !fixed.has(piece.slot)) break;
    path += text_of(piece, parts);
  }
  return path;
}

bool Pattern::is_fixed() const {
  return std::ranges::all_of(pieces_, [](const Piece& piece) { return piece.slot <= Slot::Ext; });
}

bool Pattern::matches(const Path& path) const {
  std::string glob;
  for (const Piece& piece : pieces_) {
    for (const char letter : piece.text) glob += {'\\', letter};
    if (piece.slot != Slot::Text) glob += piece.slot == Slot::Frame ? "+([0-9])" : "?*";
  }
  return fnmatch(glob.c_str(), path.c_str(), FNM_EXTMATCH) == 0;
}

std::pair<Path, std::string> Pattern::split_folder() const {
  const size_t length = text_.substr(0, text_.find_first_of("{#%")).rfind('/') + 1;
  return {text_.substr(0, length), text_.substr(length)};
}

std::string Pattern::quoted(const std::string& path) {
  std::string text;
  for (const char letter : path) {
    const bool is_doubled = letter == '{' || letter == '}' || letter == '%';
    text += letter == '#' ? "{#}" : std::string(is_doubled ? 2 : 1, letter);
  }
  return text;
}

std::vector<int> select_frames(const std::string& spec, int count) {
  std::vector<bool> chosen(count, spec.empty());
  for (const std::string_view part : spec.empty() ? std::vector<std::string_view>() : split(spec, ",")) {
    const std::vector<std::string_view> halves = split(part, ":");
    const std::vector<std::string_view> ends = split(halves[0], "-");
    const int64_t first = parse_number<int>(ends[0]).value_or(-1);
    const int64_t last = ends.size() == 2 && ends[1].empty() ? std::max<int64_t>(count - 1, first)
                                                             : parse_number<int>(ends.back()).value_or(-1);
    const int step = halves.size() == 1 ? 1 : parse_number<int>(halves[1]).value_or(0);
    if (halves.size() > 2 || ends.size() > 2 || first < 0 || last < first || step < 1) {
      bad_input("--frames {}: \"{}\" is not a frame or a rising range, as in 7, 0-99, 0-99:2 or 1,5,10-20", spec, part);
    }
    if (last - (last - first) % step >= count) {
      bad_input("--frames {}: frame {} is past the end; there {}, counted from 0", spec, last,
                count == 1 ? "is 1 frame" : fmt::format("are {} frames", count));
    }
    for (int64_t frame = first; frame <= last; frame += step) chosen[frame] = true;
  }
  std::vector<int> frames;
  for (int frame = 0; frame < count; ++frame) {
    if (chosen[frame]) frames.push_back(frame);
  }
  return frames;
}

}  // namespace limn
