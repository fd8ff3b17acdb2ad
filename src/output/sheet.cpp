#include "output/sheet.h"

#include <optional>

#include "image/font.h"
#include "image/png_reader.h"

namespace limn {
namespace {

void draw_label(ByteImage& sheet, const Rect& strip, const Font& font, const std::string& text) {
  const Image<uint8_t> ink = font.draw(text, strip.size().y, std::max(strip.size().x - 6, 1));
  const int left = strip.low.x + (strip.size().x - ink.size.x) / 2;
  for (int y = 0; y < strip.size().y; ++y) {
    for (int x = strip.low.x; x < strip.high.x; ++x) {
      const int coverage = x >= left && x < left + ink.size.x ? ink.at(x - left, y) : 0;
      sheet.at(x, strip.low.y + y) = Rgba8(glm::ivec3(40 + coverage * 200 / 255), 255);
    }
  }
}

ivec2 pitch_of(ivec2 picture, bool labelled) { return picture + ivec2(0, labelled ? std::max(16, picture.x / 16) : 0); }

}  // namespace

glm::i64vec2 sheet_size(size_t count, ivec2 picture, int columns, bool labelled) {
  const size_t across = std::min(columns > 0 ? size_t(columns) : size_t(std::ceil(std::sqrt(count))), count);
  return glm::i64vec2(pitch_of(picture, labelled)) * glm::i64vec2(across, (count + across - 1) / across);
}

ByteImage make_sheet(const std::vector<SheetCell>& cells, int columns) {
  ivec2 picture(1);
  for (const SheetCell& cell : cells) picture = glm::max(picture, png_size(cell.png));
  const bool labelled = std::ranges::any_of(cells, [](const SheetCell& cell) { return !cell.label.empty(); });
  const ivec2 pitch = pitch_of(picture, labelled);
  const auto count = int(cells.size());
  const ivec2 size = sheet_size(cells.size(), picture, columns, labelled);
  columns = size.x / pitch.x;
  ByteImage sheet(size, Rgba8(0));
  const std::optional<Font> font = labelled ? std::optional<Font>(read_file(default_font())) : std::nullopt;
  for (int index = 0; index < count; ++index) {
    const ivec2 corner = pitch * ivec2(index % columns, index / columns);
    const ByteImage image = decode_png(cells[index].png);
    const ivec2 place = corner + (picture - image.size) / 2;
    for (int y = 0; y < image.size.y; ++y) std::ranges::copy(image.row(y), &sheet.at(place.x, place.y + y));
    if (font) draw_label(sheet, {corner + ivec2(0, picture.y), corner + pitch}, *font, cells[index].label);
  }
  return sheet;
}

}  // namespace limn
