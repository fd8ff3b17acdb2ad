#!/usr/bin/python3
"""Run by the build. Writes the shaders' text for C++, with GLSL for the records that both languages share.

A struct or an enumeration in a header of src/render is shared if its first line ends with `// shared with GLSL`. A
shader gets it with `#include "records/NAME.glsl"`, in camel case, and with those of these functions that it names:

    NAME readNAME(usamplerBuffer table, int index)
    NAME unpackNAME(uvec4 texel0, ...)
    NAME matrixToNAME(mat4 columns)
    uvec4 packNAME(NAME record, int texel)

The compiler checks each field's offset, and each uniform's name, against the lists that are written here too.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MARK = r" +// shared with GLSL\n"

# For each C++ type: its GLSL type, the bytes of each component, and how the components are named.
TYPES = {
    "float": ("float", 4, [""]),
    "vec2": ("vec2", 4, [".x", ".y"]),
    "vec3": ("vec3", 4, [".x", ".y", ".z"]),
    "mat3": ("mat3", 4, [f"[{column}][{row}]" for column in range(3) for row in range(3)]),
    "uint32_t": ("uint", 4, [""]),
    "uint16_t": ("uint", 2, [""]),
    "uint8_t": ("uint", 1, [""]),
}


@dataclass
class Component:
    path: str  # from the record, as in ".light.position.x"
    is_float: bool
    offset: int
    size: int


@dataclass
class Record:
    name: str
    glsl: str
    checks: list[str]
    components: list[Component]
    size: int

    @property
    def texels(self) -> range:
        return range((self.size + 15) // 16)


def camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name)


def parse_record(name: str, body: str, is_aligned: bool, known: dict[str, Record]) -> Record:
    record = Record(name, "", [], [], 0)
    members = ""
    for kind, field in re.findall(r"^  (\w+) (\w+)(?: = [^;]*|\{[^;]*\})?;", body, re.MULTILINE):
        path = "." + camel_case(field)
        record.checks.append(f"offsetof({name}, {field}) == {record.size}")
        if kind in known:
            record.glsl += f'#include "records/{kind}.glsl"\n'
            parts = known[kind].components
            record.components += [Component(path + c.path, c.is_float, record.size + c.offset, c.size) for c in parts]
            record.size += known[kind].size
        else:
            kind, size, suffixes = TYPES[kind]
            for suffix in suffixes:
                record.components.append(Component(path + suffix, kind != "uint", record.size, size))
                record.size += size
        members += f"  {kind} {path[1:]};\n"
    if is_aligned:
        record.size = 16 * len(record.texels)
    record.checks.append(f"sizeof({name}) == {record.size}")
    record.glsl += f"struct {name} {{\n{members}}};\n"
    return record


def unpacked(component: Component) -> str:
    word = f"texel{component.offset // 16}[{component.offset % 16 // 4}]"
    if component.is_float:
        return f"uintBitsToFloat({word})"
    return word if component.size == 4 else f"{word} >> {component.offset % 4 * 8} & {256 ** component.size - 1}u"


def packed(record: Record, word: int) -> str:
    parts = [
        f"floatBitsToUint(record{each.path})" if each.is_float else f"record{each.path} << {each.offset % 4 * 8}"
        for each in record.components
        if each.offset // 4 == word
    ]
    return " | ".join(parts) or "0u"


def functions_for(record: Record, shaders: str) -> str:
    name = record.name

    def each_texel(form: str) -> str:
        return ", ".join(form.format(texel) for texel in record.texels)

    text = ""
    if re.search(rf"\b(unpack|read|matrixTo){name}\(", shaders):
        assignments = "".join(f"  record{each.path} = {unpacked(each)};\n" for each in record.components)
        text += f"{name} unpack{name}({each_texel('uvec4 texel{}')}) {{\n"
        text += f"  {name} record;\n{assignments}  return record;\n}}\n"
    if re.search(rf"\bread{name}\(", shaders):
        fetches = each_texel(f"texelFetch(table, {len(record.texels)} * index + {{}})")
        text += f"{name} read{name}(usamplerBuffer table, int index) {{ return unpack{name}({fetches}); }}\n"
    if re.search(rf"\bmatrixTo{name}\(", shaders):
        columns = each_texel("floatBitsToUint(columns[{}])")
        text += f"{name} matrixTo{name}(mat4 columns) {{ return unpack{name}({columns}); }}\n"
    if re.search(rf"\bpack{name}\(", shaders):
        text += f"uvec4 pack{name}({name} record, int texel) {{\n  uvec4 words = uvec4(0u);\n"
        for texel in record.texels:
            words = ", ".join(packed(record, 4 * texel + word) for word in range(4))
            text += f"  if (texel == {texel}) words = uvec4({words});\n"
        text += "  return words;\n}\n"
    return text


def constants_for(name: str, body: str) -> str:
    values = re.findall(r"^  (\w+),", body, re.MULTILINE)
    words = [re.sub(r"(?<=.)([A-Z])", r"_\1", name + value).upper() for value in values]
    return "".join(f"const uint {word} = {index}u;\n" for index, word in enumerate(words))


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main(output: Path) -> None:
    folder = ROOT / "shaders"
    files = {str(path.relative_to(folder)): path.read_text() for path in sorted(folder.rglob("*.*"))}
    shaders = "".join(files.values())
    records: dict[str, Record] = {}
    includes = ""
    for header in sorted((ROOT / "src/render").rglob("*.h")):
        text = header.read_text()
        for aligned, name, body in re.findall(rf"struct (alignas\(16\) )?(\w+) \{{{MARK}(.*?)\n\}};", text, re.DOTALL):
            records[name] = parse_record(name, body, bool(aligned), records)
            files[f"records/{name}.glsl"] = records[name].glsl + functions_for(records[name], shaders)
        for name, body in re.findall(rf"enum class (\w+)[^{{\n]*\{{{MARK}(.*?)\}};", text, re.DOTALL):
            files[f"records/{name}.glsl"] = constants_for(name, body)
        if re.search(MARK, text):
            includes += f'#include "{header.relative_to(ROOT / "src")}"\n'

    checks = "".join(f"static_assert({check});\n" for record in records.values() for check in record.checks)
    uniforms = sorted(set(re.findall(r"^uniform \w+ (\w+)", shaders, re.MULTILINE)))
    write_if_changed(output / "shaders.inc", "".join(f'{{"{n}", R"glsl({text})glsl"}},\n' for n, text in files.items()))
    write_if_changed(output / "record_checks.cpp", f"{includes}namespace limn {{\n{checks}}}\n")
    write_if_changed(output / "uniform_names.inc", "".join(f'"{name}",\n' for name in uniforms))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
