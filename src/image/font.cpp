#include "image/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <codecvt>
#include <locale>

#include "base/error.h"

namespace limn {
namespace {

std::u32string code_points(const std::string& text) {
  return std::wstring_convert<std::codecvt_utf8<char32_t>, char32_t>("?", U"?").from_bytes(text);
}

struct Pen {
  std::vector<Contour> contours;
  double advance;
  double unit;
  int steps;

  [[nodiscard]] dvec2 point(const FT_Vector* at) const {
    return {advance + double(at->x) * unit, double(at->y) * unit};
  }

  /// Continues the contour with a Bézier curve of any degree.
  int curve(std::initializer_list<const FT_Vector*> controls) {
    Contour all = {contours.back().back()};
    for (const FT_Vector* control : controls) all.push_back(point(control));
    const int count = controls.size() == 1 ? 1 : steps;
    for (int step = 1; step <= count; ++step) {
      Contour mixed = all;
      for (size_t size = mixed.size() - 1; size > 0; --size) {
        for (size_t i = 0; i < size; ++i) mixed[i] = glm::mix(mixed[i], mixed[i + 1], double(step) / count);
      }
      contours.back().push_back(mixed[0]);
    }
    return 0;
  }
};

Pen& pen_of(void* user) { return *static_cast<Pen*>(user); }

const FT_Outline_Funcs pen_moves = {[](const FT_Vector* to, void* user) {
                                      pen_of(user).contours.push_back({pen_of(user).point(to)});
                                      return 0;
                                    },
                                    [](const FT_Vector* to, void* user) { return pen_of(user).curve({to}); },
                                    [](const FT_Vector* a, const FT_Vector* to, void* user) {
                                      return pen_of(user).curve({a, to});
                                    },
                                    [](const FT_Vector* a, const FT_Vector* b, const FT_Vector* to, void* user) {
                                      return pen_of(user).curve({a, b, to});
                                    },
                                    0,
                                    0};

}  // namespace

Path default_font() { return LIMN_DEFAULT_FONT; }

Font::Font(Bytes file) : file_(std::move(file)) {
  FT_Library library = nullptr;
  FT_Face face = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
  library_.reset(library, FT_Done_FreeType);
  if (FT_New_Memory_Face(library, file_.data(), FT_Long(file_.size()), 0, &face) == 0) face_.reset(face, FT_Done_Face);
  if (!face_ || !FT_IS_SCALABLE(face)) bad_input("not a TrueType or OpenType font with outlines");
}

TextLine Font::outline(const std::string& text, int steps_per_curve) const {
  FT_Face face = face_.get();
  Pen pen{{}, 0, 1.0 / face->units_per_EM, steps_per_curve};
  TextLine line;
  FT_UInt previous = 0;
  for (const char32_t letter : code_points(text)) {
    const FT_UInt glyph = FT_Get_Char_Index(face, letter);
    if (glyph == 0 || FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) != 0) {
      bad_input("the font has no glyph for U+{:04X}; give a \"font\" that has", uint32_t(letter));
    }
    FT_Vector kerning{};
    FT_Get_Kerning(face, std::exchange(previous, glyph), glyph, FT_KERNING_UNSCALED, &kerning);
    pen.advance += double(kerning.x) * pen.unit;
    FT_Outline_Decompose(&face->glyph->outline, &pen_moves, &pen);
    line.glyphs.push_back(std::exchange(pen.contours, {}));
    pen.advance += double(face->glyph->advance.x) * pen.unit;
  }
  line.width = pen.advance;
  return line;
}

Image<uint8_t> Font::draw(const std::string& text, int height, int widest) const {
  FT_Face face = face_.get();
  FT_Set_Pixel_Sizes(face, 0, height * 3 / 4);
  const auto each_glyph = [&](const auto& visit) {
    int x = 0;
    for (const char32_t letter : code_points(text)) {
      if (x >= widest || FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) != 0) continue;
      visit(ivec2(x + face->glyph->bitmap_left, height * 3 / 4 - face->glyph->bitmap_top), face->glyph->bitmap);
      x += int(face->glyph->advance.x >> 6);
    }
    return x;
  };
  Image<uint8_t> image({std::clamp(each_glyph([](auto...) {}), 1, widest), height});
  each_glyph([&](ivec2 corner, const FT_Bitmap& bitmap) {
    const Rect rect = Rect{corner, corner + ivec2(bitmap.width, bitmap.rows)}.clipped({ivec2(0), image.size});
    for (int y = rect.low.y; y < rect.high.y; ++y) {
      for (int x = rect.low.x; x < rect.high.x; ++x) {
        image.at(x, y) = std::max(image.at(x, y), bitmap.buffer[(y - corner.y) * bitmap.pitch + x - corner.x]);
      }
    }
  });
  return image;
}

}  // namespace limn
