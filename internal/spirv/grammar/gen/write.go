package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func writeOpcodes(s *source, h *headers) {
	s.line("// Revision is the version of the grammar that the tables were made from.")
	s.line("const Revision = \"%d.%d revision %d\"\n", h.core.Major, h.core.Minor, h.core.Revision)

	s.line("// The classes of core instructions.\nconst (\nClassUnknown Class = iota")
	for _, c := range h.core.Classes {
		s.line("Class%s", goName(c.Tag))
	}
	s.line(")\n\nvar classNames = [...]string{\n\"Unknown\",")
	for _, c := range h.core.Classes {
		s.line("%q,", c.Tag)
	}
	s.line("}\n\n// The core opcodes.\nconst (")
	for _, in := range h.core.Instructions {
		s.line("%s Op = %d", in.Name, in.Opcode)
	}
	s.line(")\n\nvar opEntries = [...]opEntry{")
	for i, in := range h.core.Instructions {
		result := 1 + slices.IndexFunc(in.Operands, func(o operand) bool { return o.Kind == "IdResult" })
		s.line("%s: {%d, %d, Class%s, %s},", in.Name, i+1, result, goName(in.Class), shapeOf(in.Operands))
	}
	s.line("}\n\nvar instructions = [...]Instruction{\n{},")
	for _, in := range h.core.Instructions {
		s.line("{%q, %s, Class%s, %s},", in.Name, operands(in.Operands, extSet{}), goName(in.Class), in.requirements)
	}
	s.line("}")
}

func writeKinds(s *source, h *headers) {
	owners := append([]extSet{{grammar: h.core}}, h.sets...)
	s.line("// The kinds of operands. Those of an extended set carry its name.\nconst (\nKindRaw Kind = iota")
	for _, set := range owners {
		for _, k := range set.grammar.Kinds {
			s.line("%s", kindName(k.Name, set))
		}
	}
	s.line(")\n\nvar kinds = [...]kindEntry{\nKindRaw: {\"Raw\", CategoryRaw, nil},")
	for _, set := range owners {
		for _, k := range set.grammar.Kinds {
			writeKind(s, k, set)
		}
	}
	s.line("}")
	for _, k := range h.core.Kinds {
		if len(k.Enumerants) > 0 {
			writeConstants(s, k)
		}
	}
}

func writeKind(s *source, k kind, set extSet) {
	s.line("%s: {%q, Category%s, []Enumerant{", kindName(k.Name, set), k.Name, initialism(k.Category))
	slices.SortStableFunc(k.Enumerants, func(a, b enumerant) int { return cmp.Compare(a.Value, b.Value) })
	for _, e := range k.Enumerants {
		s.line("{%d, %q, %s, %s},", e.Value, e.Name, operands(e.Parameters, set), e.requirements)
	}
	s.line("}},")
}

func writeConstants(s *source, k kind) {
	s.line("\n// %[1]s is the value of an operand of Kind%[1]s.\ntype %[1]s uint32\n", k.Name)
	s.line("func (v %[1]s) String() string { return Kind%[1]s.Format(uint32(v)) }\n", k.Name)
	s.line("// The values of %s.\nconst (", k.Name)
	for _, e := range k.Enumerants {
		s.line("%[1]s%[2]s %[1]s = %[3]d", k.Name, e.Name, e.Value)
	}
	s.line(")")
}

func writeAliases(s *source, h *headers) {
	s.line("// OpAliases holds the other names of opcodes.\nvar OpAliases = []Alias{")
	for _, in := range h.core.Instructions {
		for _, alias := range in.Aliases {
			s.line("{%q, %q},", alias, in.Name)
		}
	}
	s.line("}\n\n// CapabilityAliases holds the other names of capabilities.\nvar CapabilityAliases = []Alias{")
	capabilities := slices.IndexFunc(h.core.Kinds, func(k kind) bool { return k.Name == "Capability" })
	for _, e := range h.core.Kinds[capabilities].Enumerants {
		for _, alias := range e.Aliases {
			s.line("{%q, %q},", alias, e.Name)
		}
	}
	s.line("}")
}

func writeExtSets(s *source, h *headers) {
	s.line("// The extended instruction sets.\nconst (\nExtUnknown ExtSet = iota\nExtNonSemantic")
	for _, set := range h.sets {
		s.line("Ext%s", set.goName)
	}
	s.line(")\n\nvar extSets = [...]extEntry{\nExtNonSemantic: {nonSemanticPrefix, nil},")
	for _, set := range h.sets {
		s.line("Ext%s: {%q, []Instruction{", set.goName, set.importName)
		for _, in := range set.grammar.Instructions {
			s.line("%d: {%q, %s, ClassExtension, %s},", in.Opcode, in.Name, operands(in.Operands, set), in.requirements)
		}
		s.line("}},")
	}
	s.line("}")
	for _, set := range h.sets {
		switch set.goName {
		case "GLSL":
			writeNumbers(s, set, "GLSL")
		case "ClspvReflection":
			writeNumbers(s, set, "Clspv")
		case "ShaderDebugInfo":
			writeNumbers(s, set, "")
		}
	}
}

func writeNumbers(s *source, set extSet, prefix string) {
	s.line("\n// The instruction numbers of Ext%s.\nconst (", set.goName)
	for _, in := range set.grammar.Instructions {
		s.line("%s%s = %d", prefix, in.Name, in.Opcode)
	}
	s.line(")")
}

func writeGenerators(s *source, h *headers) {
	s.line("var generators = [...]Generator{")
	for _, g := range h.generators {
		s.line("%d: {%q, %q},", g.ID, g.Vendor, g.Tool)
	}
	s.line("}")
}

func operands(list []operand, set extSet) string {
	if len(list) == 0 {
		return "nil"
	}
	quantities := map[string]string{"": "One", "?": "Optional", "*": "Repeated"}
	var items []string
	for _, o := range list {
		name := strings.Join(strings.Fields(strings.ReplaceAll(o.Name, "'", "")), " ")
		items = append(items, fmt.Sprintf("{%q, %s, %s}", name, kindName(o.Kind, set), quantities[o.Quantifier]))
	}
	return "[]Operand{" + strings.Join(items, ", ") + "}"
}

// String spells the requirements as a Go value.
func (r requirements) String() string {
	var fields []string
	if len(r.Capabilities) > 0 {
		names := "Capability" + strings.Join(r.Capabilities, ", Capability")
		fields = append(fields, "Capabilities: []Capability{"+names+"}")
	}
	if len(r.Extensions) > 0 {
		fields = append(fields, fmt.Sprintf("Extensions: %#v", r.Extensions))
	}
	if r.Version == "None" {
		fields = append(fields, "Since: NoVersion")
	} else if r.Version != "" && r.Version != "1.0" {
		fields = append(fields, "Since: "+versionWord(r.Version))
	}
	if r.LastVersion != "" {
		fields = append(fields, "Until: "+versionWord(r.LastVersion))
	}
	return "Requirements{" + strings.Join(fields, ", ") + "}"
}

// versionWord turns "1.3" into "0x10300".
func versionWord(version string) string {
	major, minor, _ := strings.Cut(version, ".")
	return fmt.Sprintf("0x%s%02s00", major, minor)
}

// shapeOf spells the shape of an opcode with these operands.
func shapeOf(list []operand) string {
	const unbounded = 255
	shortest, longest, idEnd, last := 1, 1, 1, "KindRaw"
	for i, o := range list {
		leadingID := strings.HasPrefix(o.Kind, "Id") && idEnd == longest
		if !leadingID && o.Kind != "LiteralInteger" {
			if o.Quantifier == "" {
				shortest = longest + 1
			}
			if i+1 == len(list) || list[i+1].Quantifier != "" {
				last = kindName(o.Kind, extSet{})
			}
			break
		}
		longest++
		switch o.Quantifier {
		case "":
			shortest = longest
		case "*":
			longest = unbounded
		}
		if leadingID {
			idEnd = longest
		}
	}
	return fmt.Sprintf("shape{%d, %d, %d, %s}", shortest, longest, idEnd, last)
}

// kindName resolves a kind as seen from a set, whose own kinds hide the core's.
func kindName(name string, set extSet) string {
	if slices.ContainsFunc(set.grammar.Kinds, func(k kind) bool { return k.Name == name }) {
		name = set.goName + name
	}
	return "Kind" + initialism(name)
}

func initialism(name string) string {
	return strings.NewReplacer("Identifier", "Identifier", "Id", "ID").Replace(name)
}
