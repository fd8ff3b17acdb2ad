#include "load/scene_file/tables.h"
#include "scene/studio.h"

namespace limn::scene_file {
namespace {

enum class Filtering { Nearest, Bilinear, Trilinear, Anisotropic };

Texture load_texture(Field file, Reading& reading) {
  return file.blame([&] { return reading.assets.texture(path_from(file)); });
}

void sampling_properties(Properties& p, TextureUse& use) {
  Filtering filtering = Filtering::Trilinear;
  p("repeat", use.scale, Vector{2, any_number, true}, "How often the texture fits across the UV square.");
  p("offset", use.offset, vector2, "Added to the UV coordinates.");
  p("rotation", use.rotation, stored_as_radians, "Turns the UV coordinates about their origin, in degrees.");
  p("wrap", use.sampling.wrap_u, Choice{"repeat|clamp|mirror"}, "What lies outside the UV square.");
  p("filter", filtering, Choice{"nearest|bilinear|trilinear|anisotropic"},
    "`nearest` and `bilinear` use no mipmaps. `anisotropic` stays sharp at grazing angles, for four times the reads.");
  p("uvSet", use.uv_set, fixed_whole(0, 255), "Which of a model's sets of UV coordinates to use.");
  use.sampling.wrap_v = use.sampling.wrap_u;
  if (filtering == Filtering::Nearest) use.sampling.magnify = use.sampling.minify = Filter::Nearest;
  if (filtering <= Filtering::Bilinear) use.sampling.mipmap = Filter::None;
  use.anisotropic = filtering == Filtering::Anisotropic;
}

Ramp& ramp_property(Properties& p, std::string_view description) {
  auto& colors = p.keep(Ramp{vec4(0, 0, 0, 1), vec4(1)});
  p("colors", colors, list_of(Color(), 2), description);
  return colors;
}

/// Ends a pattern's table. `paint(inputs...)` runs when a picture needs the texture, and again only if they change.
template <class Paint, class... Inputs>
void use_pattern(Properties& p, TextureUse& use, Paint paint, const Inputs&... inputs) {
  const bool changes = p.is_changing();
  sampling_properties(p, use);
  if (!p.done()) return;
  auto& painted = p.keep(std::optional<std::tuple<Inputs...>>());
  const auto repaint = [&use, &painted, paint, &inputs...] {
    if (painted == std::tie(inputs...)) return;
    painted.emplace(inputs...);
    constexpr size_t cost = 1 << 22;
    use.texture = std::make_shared<const Lazy<ByteImage>>(Lazy<ByteImage>{[=] { return paint(inputs...); }, cost});
  };
  if (changes) return p.derive(use.texture, repaint);
  p.reading().read_shared(p.object(), 0, use.texture, repaint);
}

constexpr Table<TextureUse> image_table{
    "image", "A texture from a file: PNG, JPEG, WebP, TGA, BMP or GIF.", [](Properties& p, TextureUse& use) {
      Field file;
      p("file", file, file_name, "The image. Its name alone may stand for this whole table.");
      p.required();
      sampling_properties(p, use);
      if (p.done()) use.texture = load_texture(file, p.reading());
    }};

const Tagged<TextureUse> patterns{{
    {"checker", "A texture of squares.",
     [](Properties& p, TextureUse& use) {
       const Ramp& colors = ramp_property(p, "The two colours. Default: black and white.");
       auto& squares = p.keep(8);
       p("squares", squares, whole(2, 1024), "How many lie along each side.");
       use_pattern(p, use, checker_image, squares, colors);
     }},
    {"gradient", "A texture that runs through colours.",
     [](Properties& p, TextureUse& use) {
       const Ramp& colors = ramp_property(p, "Evenly spaced, with alpha if you like. Default: black to white.");
       auto& angle = p.keep(0.0);
       auto& radial = p.keep(false);
       p("angle", angle, any_number, "Degrees: 0 runs from top to bottom, and 90 from left to right.");
       p("radial", radial, Flag(), "Runs from the centre outwards.");
       use.sampling.wrap_u = Wrap::Clamp;
       use_pattern(p, use, gradient_image, colors, angle, radial);
     }},
    {"noise", "A texture of fractal noise that tiles.",
     [](Properties& p, TextureUse& use) {
       const Ramp& colors = ramp_property(p, "From the lowest value to the highest. Default: black to white.");
       auto& noise = p.keep(Noise());
       auto& size = p.keep(512);
       noise_properties(p, noise);
       p("size", size, fixed_whole(4, 4096), "Texels along each side.");
       use_pattern(p, use, noise_image, noise, colors, size);
     }},
}};

constexpr Custom<std::vector<float>> uniform_codec{
    [](Catalogue& catalogue) {
      const Type list{"2 to 4 numbers", R"({"type":"array","minItems":2,"maxItems":4,"items":{"type":"number"}})"};
      return any_of({any_number.type(catalogue), list, Color::type(catalogue)});
    },
    [](Field field, Reading& reading, std::vector<float>& value) {
      const auto plain = [](Field leaf) {
        if (leaf.is_list() && (leaf.size() < 2 || leaf.size() > 4)) leaf.expected("2 to 4 numbers");
        if (!leaf.is_text()) return Vector{leaf.is_list() ? leaf.size() : 1, any_number, true}.plain(leaf);
        const Numbers color = Color::plain(leaf);
        return Numbers(color.begin(), color.begin() + 3);
      };
      read_numbers(field, reading, value, plain, [](const Numbers& numbers, std::vector<float>& target) {
        target.assign(numbers.begin(), numbers.end());
      });
    }};

/// These names are written into GLSL.
void check_identifiers(Field members) {
  for (const auto& [name, value] : members.members()) {
    const bool plain =
        std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
    if (!plain || name.empty() || std::isalpha(name[0]) == 0 || name.starts_with("gl_") || name.starts_with("u_") ||
        name.size() > 64) {
      value.fail("the name must be a letter followed by letters, digits and underscores, and not start with gl_ or u_");
    }
  }
}

void set_source(CustomShader& shader, std::string_view text, const std::string& name) {
  std::set<std::string> uniforms;
  for (const auto& [uniform, value] : shader.uniforms) uniforms.insert(uniform);
  shader.source = std::make_shared<const ShaderSource>(text, name, uniforms);
}

void read_shader_file(Field file, Reading& reading, CustomShader& shader) {
  const Path path = path_from(file);
  std::string_view text = as_text(*file.blame([&] { return &reading.assets.bytes(path); }));
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  set_source(shader, text, path);
}

constexpr Custom<std::string> lines_codec{
    [](Catalogue& catalogue) {
      return any_of({Text().type(catalogue), list_of(Text()).type(catalogue)});
    },
    [](Field field, Reading&, std::string& text) {
      for (const Field line : field.is_list() ? field.items() : std::vector{field}) text += line.text() + "\n";
    }};

constexpr Table<CustomShader> shader_table{
    "shader", "Your own GLSL; see [Custom shaders](shaders.md).", [](Properties& p, CustomShader& shader) {
      Field file;
      std::string text;
      p("file", file, file_name, "The source. Its name alone may stand for this whole table.");
      p("source", text, lines_codec, "The source itself, as one string or a list of lines.");
      p("uniforms", shader.uniforms, by_name(uniform_codec),
        "Each is declared for you as a `float`, `vec2`, `vec3` or `vec4`. A colour is a linear `vec3`.");
      p("textures", shader.textures, by_name(texture_codec),
        "Each becomes a function, `vec4 name(vec2 uv)`, that returns linear colour.");
      if (!p.done()) return;
      p.at_most_one({"file", "source"});
      check_identifiers(p["uniforms"]);
      check_identifiers(p["textures"]);
      if (file) return read_shader_file(file, p.reading(), shader);
      set_source(shader, text, p.object().required("source").place());
    }};

}  // namespace

void noise_properties(Properties& p, Noise& noise) {
  p("frequency", noise.frequency, whole(1, 1024), "How many of the largest features lie along each side.");
  p("octaves", noise.octaves, whole(1, 12), "Layers of ever finer detail.");
  p("persistence", noise.persistence, share, "How strong each layer is beside the one before.");
  p("seed", noise.seed, seed_number, "Another seed gives other noise.");
}

constinit const Custom<TextureUse> texture_codec{
    [](Catalogue& catalogue) -> Type {
      return {"[texture](#image)",
              any_of({file_name.type(catalogue), image_table.type(catalogue), patterns.type(catalogue)}).schema};
    },
    [](Field field, Reading& reading, TextureUse& use) {
      reading.timeline.replace(use, {});
      if (field.is_text()) {
        use.texture = load_texture(field, reading);
      } else if (field["type"]) {
        patterns.read(field, reading, use);
      } else {
        image_table.read(field, reading, use);
      }
    }};

constinit const Custom<Panorama> panorama_codec{
    [](Catalogue& catalogue) { return file_name.type(catalogue); },
    [](Field field, Reading& reading, Panorama& panorama) {
      const Path path = path_from(field);
      panorama =
          field.text() == "studio" ? studio_panorama() : field.blame([&] { return reading.assets.panorama(path); });
    }};

constinit const Custom<ShaderRef> shader_codec{
    [](Catalogue& catalogue) {
      return any_of({file_name.type(catalogue), shader_table.type(catalogue)});
    },
    [](Field field, Reading& reading, ShaderRef& result) {
      Timeline& timeline = reading.timeline;
      const Timeline::Mark start = timeline.mark();
      auto& shader = timeline.keep(CustomShader());
      if (field.is_text()) {
        read_shader_file(field, reading, shader);
      } else {
        shader_table.read(field, reading, shader);
      }
      reading.shaders_read_time |= shader.source->may_read_time;
      timeline.cancel(result);
      timeline.derive(result, timeline.has_channels_since(start),
                      [&] { result = std::make_shared<const CustomShader>(shader); });
    }};

}  // namespace limn::scene_file
