package outline

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/growth"
	"github.com/binspect/binspect/internal/render/doc"
)

// maxOwnerName is how much of a function's name a summary repeats.
const maxOwnerName = 200

// Measure returns what a summary needs of a file. Its interface is the signatures
// of the functions that have names, since an application can call any of those.
func Measure(f *bef.File) growth.Side {
	types := map[bef.TypeIndex]diff.Hash{}
	for i, name := range f.Types {
		types[bef.TypeIndex(i)] = diff.Hash(0).Text(name.Text)
	}
	var parts growth.Interface
	registers := 0
	for i := range f.Functions {
		fn := &f.Functions[i]
		registers += len(fn.Registers)
		if fn.Name.Text == "" {
			continue
		}
		shape := diff.Hash(0).Text(fn.Name.Text).Add(uint64(fn.Kind)).Add(uint64(len(fn.Arguments)))
		for _, t := range slices.Concat(fn.Arguments, fn.Results) {
			shape = shape.Add(uint64(types[t]))
		}
		parts = append(parts, growth.Part{Owner: "function " + bef.ClipName(fn.Name.Text, maxOwnerName), Shape: shape})
	}
	return growth.Side{Registers: doc.Some(registers), Interface: doc.Some(parts)}
}
