package report

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/mlir"
	"github.com/binspect/binspect/internal/render/doc"
)

const strippedNote = `// The file is stripped. Names such as attr0 are made up, ` + unknownType + ` stands for
// a type that was left out, and #bef.guess holds a likely reading of some bytes.
`

// writePreamble writes what the listed functions rely on.
func (d *Disassembly) writePreamble(listed []*bef.Function) {
	f := d.file
	if len(f.Sections) == 0 {
		return
	}
	var t doc.Text
	t.Plain("// BEF version ").Int(doc.Plain, f.Version).End()
	if f.Stripped() {
		t.Plain(strippedNote)
	}
	var units []bef.Unit
	for _, i := range d.declared(listed) {
		a := &f.Attributes[i]
		if isUnit(a) {
			units = append(units, f.Value(a).Unit())
		}
		if d.needsAlias(i) {
			alias := "#value_0x" + strconv.FormatInt(int64(a.Span.Start), 16)
			t.Plain(alias).Plain(" = ").Bytes(doc.Plain, d.values.kept[i]).End()
			d.values.kept[i] = []byte(alias)
		}
	}
	writeModules(&t, units)
	d.Preamble = string(t.Buf)
}

func isUnit(a *bef.Attribute) bool { return a.Certain() && a.Type == bef.TypeUnit }

func (d *Disassembly) needsAlias(i int) bool {
	return d.file.Attributes[i].Uses > 1 && len(d.values.kept[i]) > aliasedSize
}

// declared returns the attributes of the listed functions that have a place in the preamble.
func (d *Disassembly) declared(listed []*bef.Function) (indexes []int) {
	f := d.file
	for i := range f.Attributes {
		if isUnit(&f.Attributes[i]) || d.needsAlias(i) {
			indexes = append(indexes, i)
		}
	}
	if len(indexes) == 0 {
		return nil
	}
	used := make([]bool, len(f.Attributes))
	for use := range attributeUses(f, listed) {
		used[use.attribute] = true
	}
	return slices.DeleteFunc(indexes, func(i int) bool { return !used[i] })
}

func (d *Disassembly) copyPreamble(t *doc.Text) {
	for line := range strings.Lines(d.Preamble) {
		style := doc.Plain
		if strings.HasPrefix(line, "//") {
			style = doc.Dim
		}
		t.Add(style, strings.TrimSuffix(line, "\n")).End()
	}
}

// modulePath returns the path of the module whose text a unit holds.
func modulePath(u bef.Unit) []string { return u.Path[:max(len(u.Path)-1, 1)] }

// writeModules writes each compiled module once. A unit holds only the module
// directly around its symbol, so the ones around that are rebuilt from its path.
func writeModules(t *doc.Text, units []bef.Unit) {
	slices.SortStableFunc(units, func(a, b bef.Unit) int { return slices.Compare(modulePath(a), modulePath(b)) })
	var written, open []string
	closeTo := func(depth int) {
		for len(open) > depth {
			open = open[:len(open)-1]
			indent(t, len(open)).Plain("}").End()
		}
	}
	for _, unit := range units {
		path := modulePath(unit)
		if written != nil && sharedPrefix(written, path) == len(written) {
			continue // it is the last module again, or inside it
		}
		written = path
		around := path[:len(path)-1]
		closeTo(sharedPrefix(open, around))
		if len(open) == 0 {
			t.End()
		}
		for _, name := range around[len(open):] {
			indent(t, len(open)).Plain("module ")
			t.Buf = mlir.AppendSymbol(t.Buf, name)
			t.Plain(" attributes {tfrt.compiled} {").End()
			open = append(open, name)
		}
		writeModule(t, unit.Module, len(open))
	}
	closeTo(0)
}

// writeModule quotes text that could pass for more of the program.
func writeModule(t *doc.Text, text []byte, depth int) {
	if !mlir.IsOneModule(text) {
		indent(t, depth).Plain("// a compiled unit that is not one module: ")
		t.Buf = mlir.AppendString(t.Buf, text)
		t.End()
		return
	}
	for line := range bytes.Lines(text) {
		indent(t, depth).Bytes(doc.Plain, bytes.TrimSuffix(line, []byte("\n"))).End()
	}
}

func sharedPrefix(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func indent(t *doc.Text, depth int) *doc.Text { return t.Spaces(2 * min(depth, maxListingIndent)) }
