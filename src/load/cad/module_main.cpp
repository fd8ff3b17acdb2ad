// The module limn-cad.so. OpenCASCADE is dozens of libraries, so only the jobs that need it load it.
#include <BRepBndLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <Bnd_Box.hxx>
#include <GeomLib.hxx>
#include <IGESCAFControl_Reader.hxx>
#include <IGESData_IGESEntity.hxx>
#include <IGESData_IGESModel.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Message_PrinterOStream.hxx>
#include <Quantity_ColorRGBA.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <STEPConstruct_ExternRefs.hxx>
#include <Standard_Failure.hxx>
#include <TColStd_SequenceOfAsciiString.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <TopExp_Explorer.hxx>
#include <TopoDS.hxx>
#include <TopoDS_Edge.hxx>
#include <TopoDS_Face.hxx>
#include <TopoDS_Iterator.hxx>
#include <XCAFApp_Application.hxx>
#include <XCAFDoc_ColorTool.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>

#include <map>
#include <stdexcept>

#include "load/cad/assembly.h"

namespace limn::cad {
namespace {

// A chord may stray a five-thousandth of its part's size, and turn by 12 degrees.
constexpr double relative_deflection = 2e-4;
constexpr double angular_deflection = 12 * pi / 180;

using FaceColors = NCollection_DataMap<TopoDS_Shape, vec4, TopTools_ShapeMapHasher>;

dvec3 to_vec(const gp_XYZ& v) { return {v.X(), v.Y(), v.Z()}; }
vec4 to_color(const Quantity_ColorRGBA& color) {
  return {color.GetRGB().Red(), color.GetRGB().Green(), color.GetRGB().Blue(), color.Alpha()};
}

dmat4 to_matrix(const gp_Trsf& transform) {
  dmat4 matrix(1);
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 3; ++row) matrix[column][row] = transform.Value(row + 1, column + 1);
  }
  return matrix;
}

std::optional<vec4> color_of(const TDF_Label& label) {
  Quantity_ColorRGBA color;
  const Handle(XCAFDoc_ColorTool) colors = XCAFDoc_DocumentTool::ColorTool(label);
  const bool has_color =
      colors->GetColor(label, XCAFDoc_ColorSurf, color) || colors->GetColor(label, XCAFDoc_ColorGen, color);
  return has_color ? std::optional(to_color(color)) : std::nullopt;
}

/// Empty for the names that OpenCASCADE makes up.
std::string name_of(const TDF_Label& label) {
  Handle(TDataStd_Name) attribute;
  if (!label.FindAttribute(TDataStd_Name::GetID(), attribute)) return "";
  const std::string name = TCollection_AsciiString(attribute->Get()).ToCString();
  return name.starts_with("=>") ? "" : name;
}

/// The colours of a part's solids, shells and faces, each of which wins over the one before.
FaceColors face_colors(const TDF_Label& part) {
  TDF_LabelSequence labels;
  XCAFDoc_ShapeTool::GetSubShapes(part, labels);
  std::multimap<TopAbs_ShapeEnum, TDF_Label> by_kind;
  for (const TDF_Label& label : labels) {
    if (const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(label); !shape.IsNull())
      by_kind.emplace(shape.ShapeType(), label);
  }
  FaceColors colors;
  for (const auto& [kind, label] : by_kind) {
    const std::optional<vec4> color = color_of(label);
    for (TopExp_Explorer face(XCAFDoc_ShapeTool::GetShape(label), TopAbs_FACE); color && face.More(); face.Next())
      colors.Bind(face.Current(), *color);
  }
  return colors;
}

/// OpenCASCADE loses the colour of some IGES faces that it repairs. Those take that of the faces in their own group.
void restore_colors(const TopoDS_Shape& group, FaceColors& colors) {
  std::optional<vec4> shared;
  for (TopoDS_Iterator child(group); child.More(); child.Next()) {
    if (child.Value().ShapeType() < TopAbs_FACE) restore_colors(child.Value(), colors);
  }
  for (TopExp_Explorer face(group, TopAbs_FACE); face.More() && !shared; face.Next()) {
    if (const vec4* color = colors.Seek(face.Current())) shared = *color;
  }
  for (TopExp_Explorer face(group, TopAbs_FACE); face.More() && shared; face.Next()) {
    if (!colors.IsBound(face.Current())) colors.Bind(face.Current(), *shared);
  }
}

/// Where the surface has none, as at the tip of a cone, that of the triangles stays.
void set_true_normals(const TopoDS_Face& face, Poly_Triangulation& triangles) {
  triangles.ComputeNormals();
  const Handle(Geom_Surface) surface = BRep_Tool::Surface(TopoDS::Face(face.Located(TopLoc_Location())));
  for (int node = 1; !surface.IsNull() && triangles.HasUVNodes() && node <= triangles.NbNodes(); ++node) {
    gp_Dir normal;
    if (GeomLib::NormEstim(surface, triangles.UVNode(node), Precision::Confusion(), normal) <= 1)
      triangles.SetNormal(node, normal);
  }
}

/// A face's vertices are its own, with the normals of its true surface. Returns false if it has no triangles.
bool add_face(const TopoDS_Face& face, Mesh& mesh, Part& part) {
  TopLoc_Location location;
  const Handle(Poly_Triangulation) triangles = BRep_Tool::Triangulation(face, location);
  if (triangles.IsNull()) return false;
  set_true_normals(face, *triangles);
  const dmat4 matrix = translation(-part.origin) * to_matrix(location.Transformation());
  const bool is_reversed = face.Orientation() == TopAbs_REVERSED;
  const auto before = uint32_t(mesh.positions.size() - 1);  // its indices start at 1
  for (int node = 1; node <= triangles->NbNodes(); ++node) {
    mesh.positions.emplace_back(transform_point(matrix, to_vec(triangles->Node(node).XYZ())));
    mesh.normals.emplace_back(glm::normalize(dmat3(matrix) * to_vec(triangles->Normal(node).XYZ())) *
                              (is_reversed ? -1.0 : 1.0));
  }
  const bool flips = is_reversed != (glm::determinant(matrix) < 0);
  for (int index = 1; index <= triangles->NbTriangles(); ++index) {
    const Poly_Triangle& corners = triangles->Triangle(index);
    mesh.faces.push_back(uvec3(corners(1), corners(flips ? 3 : 2), corners(flips ? 2 : 3)) + before);
  }
  for (TopExp_Explorer each(face, TopAbs_EDGE); each.More(); each.Next()) {
    const TopoDS_Edge& edge = TopoDS::Edge(each.Current());
    const Handle(Poly_PolygonOnTriangulation) line = BRep_Tool::PolygonOnTriangulation(edge, triangles, location);
    if (line.IsNull() || BRep_Tool::IsClosed(edge, face) || BRep_Tool::Degenerated(edge))
      continue;  // a seam is no border
    for (int node = 1; node <= line->NbNodes(); ++node) {
      const auto end = uint32_t(part.borders.positions.size());
      part.borders.positions.push_back(mesh.positions[before + line->Node(node)]);
      if (node > 1) part.borders.faces.emplace_back(end - 1, end, end);
    }
  }
  return true;
}

class Walker {
 public:
  Walker(Assembly& assembly, size_t most, bool colors_every_face)
      : assembly_(assembly), most_(most), colors_every_face_(colors_every_face) {}

  void add(const TDF_Label& label, int parent, std::optional<vec4> inherited) {
    if (assembly_.occurrences.size() >= most_)
      throw std::runtime_error("its nested parts multiply to more than the limit of " + std::to_string(most_));
    TDF_Label shape = label;
    XCAFDoc_ShapeTool::GetReferredShape(label, shape);
    for (const std::optional<vec4>& own : {color_of(shape), color_of(label)}) inherited = own ? own : inherited;
    const bool is_assembly = XCAFDoc_ShapeTool::IsAssembly(shape);
    const auto index = int(assembly_.occurrences.size());
    assembly_.occurrences.push_back(
        {.name = name_of(shape).empty() ? name_of(label) : name_of(shape),
         .parent = parent,
         .matrix = shape == label ? dmat4(1) : to_matrix(XCAFDoc_ShapeTool::GetLocation(label)),
         .part = is_assembly ? -1 : part_of(shape),
         .color = inherited});
    TDF_LabelSequence components;
    XCAFDoc_ShapeTool::GetComponents(shape, components);
    for (const TDF_Label& component : components) add(component, index, inherited);
  }

 private:
  int part_of(const TDF_Label& label) {
    const auto [known, is_new] = parts_.try_emplace(label.Tag(), int(assembly_.parts.size()));
    if (!is_new) return known->second;
    Part& part = assembly_.parts.emplace_back();
    part.borders.topology = Topology::Lines;
    const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(label);
    Bnd_Box box;
    BRepBndLib::Add(shape, box);
    if (box.IsVoid() || box.IsOpen()) box = box.FinitePart();
    if (box.IsVoid()) return known->second;
    part.origin = to_vec(box.CornerMin().XYZ());
    const BRepMesh_IncrementalMesh mesher(shape, std::sqrt(box.SquareExtent()) * relative_deflection, false,
                                          angular_deflection);
    FaceColors colors = face_colors(label);
    if (colors_every_face_) restore_colors(shape, colors);
    for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) {
      const vec4* own = colors.Seek(face.Current());
      const std::optional<vec4> color = own != nullptr ? std::optional(*own) : std::nullopt;
      auto surface = std::ranges::find(part.surfaces, color, &Surface::color);
      if (surface == part.surfaces.end()) surface = part.surfaces.insert(surface, {.color = color, .mesh = {}});
      if (!add_face(TopoDS::Face(face.Current()), surface->mesh, part)) ++assembly_.failed_faces;
    }
    return known->second;
  }

  Assembly& assembly_;
  size_t most_;
  bool colors_every_face_;
  std::map<int, int> parts_;  // by the label's tag
};

struct FileFacts {
  double unit = 1;  // in millimetres
  bool colors_every_face = false;
};

FileFacts read_step(const char* path, Handle(TDocStd_Document) & document) {
  STEPCAFControl_Reader reader;
  if (reader.ReadFile(path) != IFSelect_RetDone) throw std::runtime_error("it is not a STEP file, or is damaged");
  // OpenCASCADE would open whatever files these name.
  STEPConstruct_ExternRefs references(reader.Reader().WS());
  if (references.LoadExternRefs() && references.NbExternRefs() > 0)
    throw std::runtime_error("its parts are in other files; export the assembly as one STEP file");
  if (!reader.Transfer(document)) throw std::runtime_error("it holds no shape that can be read");
  TColStd_SequenceOfAsciiString lengths;
  TColStd_SequenceOfAsciiString others;
  reader.ChangeReader().FileUnits(lengths, others, others);
  static const std::map<std::string, double> units = {
      {"inch", 25.4}, {"foot", 304.8}, {"metre", 1000}, {"centimetre", 10}, {"micrometre", 1e-3}};
  TCollection_AsciiString name = lengths.IsEmpty() ? "" : lengths.First();
  name.LowerCase();
  return {.unit = units.contains(name.ToCString()) ? units.at(name.ToCString()) : 1};
}

FileFacts read_iges(const char* path, Handle(TDocStd_Document) & document) {
  IGESCAFControl_Reader reader;
  reader.SetReadVisible(true);
  if (reader.ReadFile(path) != IFSelect_RetDone || !reader.Transfer(document))
    throw std::runtime_error("it is not an IGES file, or holds no shape that can be read");
  const Handle(IGESData_IGESModel) model = reader.IGESModel();
  FileFacts facts{.unit = model->GlobalSection().UnitValue(), .colors_every_face = true};
  for (int number = 1; number <= model->NbEntities(); ++number) {
    const Handle(IGESData_IGESEntity) entity = model->Entity(number);
    const bool is_face = entity->TypeNumber() == 143 || entity->TypeNumber() == 144;  // bounded and trimmed surfaces
    const bool is_solid = entity->TypeNumber() == 186;
    if ((is_face || is_solid) && entity->DefColor() == IGESData_DefVoid) facts.colors_every_face = false;
  }
  return facts;
}

void read(const char* path, bool is_iges, size_t most_occurrences, Assembly& assembly) {
  Message::DefaultMessenger()->RemovePrinters(STANDARD_TYPE(Message_PrinterOStream));
  Handle(TDocStd_Document) document = new TDocStd_Document("MDTV-XCAF");
  XCAFApp_Application::GetApplication()->InitDocument(document);
  const FileFacts facts = is_iges ? read_iges(path, document) : read_step(path, document);
  assembly.unit = facts.unit;
  TDF_LabelSequence roots;
  XCAFDoc_DocumentTool::ShapeTool(document->Main())->GetFreeShapes(roots);
  Walker walker(assembly, most_occurrences, facts.colors_every_face);
  for (const TDF_Label& root : roots) walker.add(root, -1, std::nullopt);
}

}  // namespace
}  // namespace limn::cad

extern "C" void limn_read_cad(const char* path, bool is_iges, size_t most_occurrences, limn::cad::Assembly& assembly) {
  try {
    limn::cad::read(path, is_iges, most_occurrences, assembly);
  } catch (const Standard_Failure& failure) {
    assembly.problem = std::string("OpenCASCADE cannot read it: ") + failure.GetMessageString();
  } catch (const std::runtime_error& error) {
    assembly.problem = error.what();
  }
}
