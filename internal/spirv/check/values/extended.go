package values

import (
	"strings"
	"sync"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/check/shape"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// extendedRow is a row for some instructions of an extended set.
type extendedRow struct {
	names    string // as in the set's grammar, apart by spaces
	result   shape.Need
	operands shape.Needs
	then     func(*rule.Context, spirv.Instruction)
}

var (
	glslByNumber   = sync.OnceValue(func() []*shape.Row { return byNumber(grammar.ExtGLSL, glslRows) })
	openCLByNumber = sync.OnceValue(func() []*shape.Row { return byNumber(grammar.ExtOpenCL, openCLRows) })
)

func byNumber(set grammar.ExtSet, rows []extendedRow) []*shape.Row {
	byName := map[string]*shape.Row{}
	for _, r := range rows {
		row := &shape.Row{Result: r.result, Operands: r.operands, Then: r.then}
		for name := range strings.FieldsSeq(r.names) {
			byName[name] = row
		}
	}
	const numbers = 256 // more than either set has
	list := make([]*shape.Row, numbers)
	for number := range list {
		if known := set.Instruction(uint32(number)); known != nil {
			list[number] = byName[known.Name]
		}
	}
	return list
}

func (w *walker) setOf(in spirv.Instruction) grammar.ExtSet {
	if id := in.Set(); id != w.lastImport {
		w.lastImport, w.lastSet = id, w.ExtSet(id)
	}
	return w.lastSet
}

func (w *walker) extendedRow(in spirv.Instruction) *shape.Row {
	var rows []*shape.Row
	switch w.setOf(in) {
	case grammar.ExtGLSL:
		rows = glslByNumber()
	case grammar.ExtOpenCL:
		rows = openCLByNumber()
	}
	if number := in.Number(); number < uint32(len(rows)) {
		return rows[number]
	}
	return nil
}
