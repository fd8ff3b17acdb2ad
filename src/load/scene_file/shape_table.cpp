#include "base/text.h"
#include "geometry/polygon.h"
#include "geometry/polyhedra.h"
#include "geometry/revolved.h"
#include "geometry/surfaces.h"
#include "image/heights.h"
#include "load/scene_file/tables.h"

namespace limn::scene_file {
namespace {

constexpr Number segment_count = whole(1, 8192);
constexpr Number side_count = whole(3, 8192);
constexpr Vector segment_counts{2, segment_count, true};
constexpr Vector extent2{2, not_negative, true};
constexpr Vector extent3{3, not_negative, true};

/// Ends a shape's table. `make` runs again for each frame if a property changes.
template <class Make>
void build(Properties& p, MeshRef& shape, const Make& make) {
  if (p.done())
    p.derive(shape, [&shape, make, table = p.object()] { shape = table.blame([&] { return seal(make()); }); });
}

Mesh solid(Mesh mesh, bool is_closed = true) {
  mesh.solid = is_closed;
  return mesh;
}

const double& length_property(Properties& p, std::string_view name, double fallback, std::string_view description) {
  auto& value = p.keep(fallback);
  p(name, value, not_negative, description);
  return value;
}

const int& sides_property(Properties& p) {
  auto& segments = p.keep(64);
  p("segments", segments, side_count, "Steps around the axis.");
  return segments;
}

void box(Properties& p, MeshRef& shape) {
  auto& size = p.keep(dvec3(1));
  auto& segments = p.keep(1);
  p("size", size, extent3, "Along X, Y and Z.");
  p("segments", segments, whole(1, 2048), "Steps along each edge.");
  build(p, shape, [&] { return solid(box_mesh(size, segments), smallest(size) > 0); });
}

void plane(Properties& p, MeshRef& shape) {
  auto& size = p.keep(dvec2(1));
  auto& segments = p.keep(ivec2(1));
  p("size", size, extent2, "Along X and Z.");
  p("segments", segments, segment_counts, "Steps along X and Z.");
  build(p, shape, [&] { return plane_mesh(size, segments); });
}

void sprite(Properties& p, MeshRef& shape) {
  auto& size = p.keep(dvec2(1));
  p("size", size, extent2, "Width and height, in scene units.");
  build(p, shape, [&] { return quad_mesh(size); });
}

void sphere(Properties& p, MeshRef& shape) {
  const double& radius = length_property(p, "radius", 0.5, "Of the sphere.");
  const int& segments = sides_property(p);
  build(p, shape, [&] { return solid(sphere_mesh(radius, segments)); });
}

template <bool Pointed>
void cylinder(Properties& p, MeshRef& shape) {
  const double& radius = length_property(p, "radius", 0.5, "At the bottom.");
  auto& top = p.keep(std::optional<double>());
  p("topRadius", top, not_negative, Pointed ? "Cuts the tip off. Default: 0." : "Default: `radius`.");
  const double& height = length_property(p, "height", 1, "Along Y.");
  auto& caps = p.keep(true);
  p("caps", caps, Flag(), "Closes the ends.");
  const int& segments = sides_property(p);
  build(p, shape,
        [&] { return solid(cylinder_mesh(radius, top.value_or(Pointed ? 0 : radius), height, caps, segments), caps); });
}

void capsule(Properties& p, MeshRef& shape) {
  const double& radius = length_property(p, "radius", 0.25, "Of the body and of its round ends.");
  const double& height = length_property(p, "height", 1, "From tip to tip, along Y.");
  const int& segments = sides_property(p);
  build(p, shape, [&] { return solid(capsule_mesh(radius, height, segments)); });
}

void torus(Properties& p, MeshRef& shape) {
  const double& radius = length_property(p, "radius", 0.5, "From the axis to the middle of the tube.");
  const double& tube = length_property(p, "tube", 0.2, "The tube's radius.");
  const int& segments = sides_property(p);
  build(p, shape, [&] { return solid(torus_mesh(radius, tube, segments)); });
}

template <int Faces>
void polyhedron(Properties& p, MeshRef& shape) {
  const double& radius = length_property(p, "radius", 0.5, "From the centre to each corner.");
  build(p, shape, [&] { return solid(polyhedron_mesh(Faces, radius)); });
}

void lathe(Properties& p, MeshRef& shape) {
  auto& points = p.keep(std::vector<dvec2>());
  auto& smooth = p.keep(false);
  p("points", points, list_of(vector2, 2), "The profile, as radius and height. It is not moved to the origin.");
  p.required();
  p("smooth", smooth, Flag(), "Runs a Catmull-Rom curve through the points.");
  const int& segments = sides_property(p);
  build(p, shape, [&] {
    if (!smooth) return lathe_mesh(points, segments);
    Curve curve;
    for (const dvec2& point : points) curve.points.emplace_back(point, 0);
    const std::vector<dvec3> samples = sample_curve(curve, 12 * int(points.size()));
    return lathe_mesh({samples.begin(), samples.end()}, segments);
  });
}

void tube(Properties& p, MeshRef& shape) {
  auto& curve = p.keep(Curve());
  auto& end_radius = p.keep(std::optional<double>());
  auto& segments = p.keep(128);
  auto& sides = p.keep(24);
  curve_properties(p, curve);
  const double& radius = length_property(p, "radius", 0.1, "At the start.");
  p("endRadius", end_radius, not_negative, "At the end. Default: `radius`.");
  p("segments", segments, segment_count, "Steps along the curve.");
  p("sides", sides, side_count, "Steps around it.");
  build(p, shape, [&] { return solid(tube_mesh(curve, {radius, end_radius.value_or(radius)}, segments, sides)); });
}

constexpr Custom<dvec4> weighted_point{
    [](Catalogue& catalogue) -> Type {
      return {"[x, y, z] or [x, y, z, weight]",
              any_of({vector3.type(catalogue), Vector{4, {}}.type(catalogue)}).schema};
    },
    [](Field field, Reading& reading, dvec4& point) {
      const auto plain = [](Field leaf) {
        Numbers given = Vector{leaf.is_list() && leaf.size() == 4 ? 4U : 3U, {}}.plain(leaf);
        given.resize(4, 1);
        if (given[3] <= 0) leaf.item(3).expected("a weight above 0");
        return given;
      };
      read_numbers(field, reading, point, plain, [](const Numbers& n, dvec4& target) {
        target = {n[0], n[1], n[2], n[3]};
      });
    }};

template <bool Nurbs>
void patch(Properties& p, MeshRef& shape) {
  constexpr int highest_degree = 31;
  auto& surface = p.keep(Patch());
  auto& segments = p.keep(ivec2(32));
  p("points", surface.rows, list_of(list_of(weighted_point, 2), 2),
    "Rows of control points. Seen from the front, u runs right along a row, and v down.");
  p.required();
  if (Nurbs) {
    p("degree", surface.degree, Vector{2, whole(1, highest_degree), true},
      "In u and v; at most one less than the points.");
    p("knotsU", surface.knots_u, list_of(any_number),
      "As many as a row's points plus the degree plus 1. Default: even, and clamped to the ends.");
    p("knotsV", surface.knots_v, list_of(any_number), "Likewise, for the rows.");
  } else {
    surface.degree = ivec2(highest_degree);
  }
  p("segments", segments, Vector{2, whole(1, 1024), true}, "Steps in u and v.");
  build(p, shape, [&] { return patch_mesh(surface, segments); });
}

void polygon(Properties& p, MeshRef& shape) {
  auto& outline = p.keep(Contour());
  auto& holes = p.keep(std::vector<Contour>());
  p("points", outline, list_of(vector2, 3),
    "The outline in X and Y, in either direction. It is not moved to the origin.");
  p.required();
  p("holes", holes, list_of(list_of(vector2, 3)), "Outlines that are cut out. Default: none.");
  const double& depth = length_property(p, "depth", 0, "Extrudes it along Z, half to each side.");
  build(p, shape, [&] {
    std::vector<Contour> contours = holes;
    contours.insert(contours.begin(), outline);
    return solid(polygon_mesh(contours, depth), depth > 0);
  });
}

void text(Properties& p, MeshRef& shape) {
  auto& words = p.keep(std::string());
  Field font;
  auto& layout = p.keep(TextLayout());
  int align = 1;
  p("text", words, Text(), "One or more lines.");
  p.required();
  p("font", font, file_name, "A TrueType or OpenType font. Default: DejaVu Sans.");
  p("size", layout.size, positive, "The height of an em.");
  p("depth", layout.depth, not_negative, "Extrudes it along Z, half to each side.");
  p("align", align, Choice{"left|center|right"}, "How lines of different lengths line up.");
  p("lineHeight", layout.line_height, any_number, "From one baseline to the next, in ems.");
  p("segments", layout.curve_steps, whole(1, 64), "Steps along each curve of a glyph.");
  layout.align = align / 2.0;
  if (!p.done()) return;
  const Bytes& file =
      *p.object().blame([&] { return &p.reading().assets.bytes(font ? path_from(font) : default_font()); });
  build(p, shape, [&] { return solid(text_mesh(Font(file), words, layout), layout.depth > 0); });
}

void terrain(Properties& p, MeshRef& shape) {
  auto& size = p.keep(dvec3(10, 2, 10));
  auto& segments = p.keep(ivec2(128));
  Field file;
  auto& noise = p.keep(Noise());
  auto& colors = p.keep(Ramp());
  p("size", size, extent3, "Along X, from the lowest possible height to the highest, and along Z.");
  p("segments", segments, segment_counts, "Steps along X and Z.");
  p("file", file, file_name, "A height image, of 8 or 16 bits, with white highest. Default: noise.");
  noise_properties(p, noise);
  p("colors", colors, list_of(Color(), 1), "Vertex colours by height, from lowest to highest. Default: none.");
  auto& image = p.keep(Heights());
  if (file) image = p.object().blame([&] { return decode_heights(p.reading().assets.bytes(path_from(file))); });
  build(p, shape, [&, file] {
    Mesh mesh = terrain_mesh(size, segments, [&](dvec2 uv) { return file ? height_at(image, uv) : noise.at(uv); });
    for (size_t i = 0; !colors.empty() && i < mesh.positions.size(); ++i) {
      mesh.colors.push_back(ramp_at(colors, size.y > 0 ? mesh.positions[i].y / size.y + 0.5 : 0));
    }
    return mesh;
  });
}

const Tagged<MeshRef> shapes{{
    {"box", "A box.", box},
    {"plane", "A rectangle that lies flat and faces up.", plane},
    {"sphere", "A sphere.", sphere},
    {"cylinder", "A cylinder around Y.", cylinder<false>},
    {"cone", "A cone that points up.", cylinder<true>},
    {"capsule", "A cylinder with round ends.", capsule},
    {"torus", "A ring around Y.", torus},
    {"tetrahedron", "The regular solid with 4 faces.", polyhedron<4>},
    {"cube", "The regular solid with 6 faces.", polyhedron<6>},
    {"octahedron", "The regular solid with 8 faces.", polyhedron<8>},
    {"dodecahedron", "The regular solid with 12 faces.", polyhedron<12>},
    {"icosahedron", "The regular solid with 20 faces.", polyhedron<20>},
    {"lathe", "A profile turned around Y.", lathe},
    {"tube", "A tube along a curve.", tube},
    {"bezier", "A Bézier patch of up to 32 by 32 points.", patch<false>},
    {"nurbs", "A NURBS patch.", patch<true>},
    {"polygon", "A polygon that faces +Z. It may be concave and have holes.", polygon},
    {"text", "Text that faces +Z.", text},
    {"terrain", "A landscape from a height image or from noise.", terrain},
    {"sprite", "A rectangle that always faces the camera.", sprite},
    {"mesh", "Vertices that you list yourself.", inline_mesh_properties},
}};

}  // namespace

void curve_properties(Properties& p, Curve& curve) {
  p("points", curve.points, list_of(vector3, 2), "For `bezier`: a start, then two controls and an end for each piece.");
  p.required();
  p("curve", curve.type, Choice{"catmullRom|bezier|linear"}, "`catmullRom` passes smoothly through every point.");
  p("closed", curve.closed, Flag(), "Returns to the start.");
}

bool faces_camera(Field shape) { return shape && lower_case(shape["type"].text()) == "sprite"; }

constinit const Custom<MeshRef> shape_codec{[](Catalogue& catalogue) { return shapes.type(catalogue); },
                                            [](Field field, Reading& reading, MeshRef& shape) {
                                              reading.read_shared(field, 0, shape,
                                                                  [&] { shapes.read(field, reading, shape); });
                                            }};

}  // namespace limn::scene_file
