"""Writes small model files, for the tests and as seeds for fuzzing."""

import io
import struct
import zipfile

import numpy as np

from helpers import QUAD, scene, write

FACES = [(0, 1, 2), (2, 1, 3)]
OBJ_QUAD = "".join("v %g %g %g\n" % tuple(corner) for corner in QUAD) + \
    "vt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\nf 1/1 2/2 4/4 3/3\n"


def of(name, content, **more):
    return scene({"model": str(write(name, content)), **more})


def zipped(files, zip64=False):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            with archive.open(name, "w", force_zip64=zip64) as entry:
                entry.write(content if isinstance(content, bytes) else content.encode())
    return file.getvalue()


def binary_stl(header=b"", word=0, triangles=np.array(QUAD)[FACES, :]):
    facets = b"".join(struct.pack("<12fH", 0, 0, 0, *np.ravel(corners), word) for corners in triangles)
    return header.ljust(80) + struct.pack("<I", len(triangles)) + facets


def text_stl(triangles=np.array(QUAD)[FACES, :]):
    loops = ("".join("vertex %.4f %.4f %.4f\n" % tuple(corner) for corner in corners) for corners in triangles)
    return "solid a\n" + "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops) + \
        "endsolid a\n"


def ply(form="ascii", vertices=QUAD, kind="float", comment="", of_vertices=("", ""), of_faces=("", "", "")):
    """The last two give more properties, and their values as text."""
    head = f"ply\nformat {form} 1.0\n{comment}element vertex 4\n" + \
        "".join(f"property {kind} {axis}\n" for axis in "xyz") + of_vertices[0] + \
        f"element face 2\nproperty list uchar int vertex_indices\n{of_faces[0]}end_header\n"
    if form == "ascii":
        rows = ["%r %r %r %s\n" % (*vertex, of_vertices[1]) for vertex in vertices]
        rows += ["3 %d %d %d %s\n" % (*face, more) for face, more in zip(FACES, of_faces[1:])]
        return (head + "".join(rows)).encode()
    order = ">" if "big" in form else "<"
    body = np.array(vertices, order + kind[0]).tobytes()
    return head.encode() + body + b"".join(struct.pack(order + "B3i", 3, *face) for face in FACES)


def mesh_3mf(first="", second="", scale=1000):
    """A square in XZ, which faces the camera once Z is up."""
    vertices = "".join(f'<vertex x="{x * scale}" y="0" z="{y * scale}"/>' for x, y, _ in QUAD)
    return f'<mesh><vertices>{vertices}</vertices><triangles><triangle v1="0" v2="1" v3="2" {first}/>' \
        f'<triangle v1="2" v2="1" v3="3" {second}/></triangles></mesh>'


def model_3mf(resources, build='<item objectid="1"/>', unit="millimeter"):
    return f'<model unit="{unit}" xmlns:m="urn:m" xmlns:p="urn:p"><resources>{resources}</resources>' \
        f'<build>{build}</build></model>'


def package_3mf(model, more={}, **options):
    links = '<Relationships><Relationship Id="r" Target="/3D/main.model" Type=' \
        '"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
    return zipped({"_rels/.rels": links, "3D/main.model": model, **more}, **options)
