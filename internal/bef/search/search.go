// Package search goes through a BEF file for the find command.
package search

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/find"
	"github.com/binspect/binspect/internal/pick"
)

// File tallies the kernels, the TensorFlow ops, and the names of the functions
// and the nodes, in some functions of a file.
func File(t *find.Tally, f *bef.File, functions []*bef.Function) {
	model := tensorflow.Of(f)
	wantsKernels, wantsNodes := t.Query.Asks(find.Kernel), t.Query.Asks(find.Op) || t.Query.Asks(find.Name)
	for _, fn := range functions {
		place := find.In(int(fn.Index), pick.SigilBEF, uint32(fn.Index), fn.Name.Text)
		add := func(what find.What, name string) {
			// Any number of records may share one long name.
			t.Add(find.Thing{What: what, Name: bef.ClipName(name, tensorflow.MaxName)}, place)
		}
		add(find.Name, fn.Name.Text)
		for k := 1; wantsKernels && k < len(fn.Kernels); k++ {
			add(find.Kernel, f.KernelName(fn.Kernels[k].Code()))
		}
		if !wantsNodes {
			continue
		}
		for _, node := range model.Graph(fn).Nodes {
			add(find.Name, node.Name)
			if node.Op != model.KernelName(node.Site) { // which stands in for an op that the file does not give
				add(find.Op, node.Op)
			}
		}
	}
}
