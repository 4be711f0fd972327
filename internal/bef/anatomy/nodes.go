package anatomy

import (
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/bytemap"
)

// deepestScope bounds the tree of ByScope. The rest of a name stays in one piece.
const deepestScope = 12

// ByOp is like ByKernel, by the TensorFlow op that each kernel was made for.
func ByOp(f *bef.File) *bytemap.Item {
	m := tensorflow.Of(f)
	return byOwner(f, func(root *bytemap.Item, s tensorflow.Site) *bytemap.Item {
		if op := m.Label(s).Op; op != "" {
			return root.Child(op)
		}
		return root.Child("kernels of no op")
	})
}

// ByScope is like ByKernel, by the parts of each node's name, such as "dense/kernel".
func ByScope(f *bef.File) *bytemap.Item {
	m := tensorflow.Of(f)
	root := byOwner(f, func(item *bytemap.Item, s tensorflow.Site) *bytemap.Item {
		// A createop has no name, and is the first to use the attributes of its node.
		if entry, ok := m.Entry(s); ok && m.Role(s) == tensorflow.Creates && m.Tables().Executors[entry] != nil {
			s = m.Tables().Executors[entry][0]
		}
		name := m.Label(s).Name
		if name == "" {
			return item.Child("kernels of no named node")
		}
		for _, scope := range strings.SplitN(name, "/", deepestScope) {
			item = item.Child(scope)
		}
		return item
	})
	for _, scope := range root.Children {
		countKernels(scope)
	}
	root.KeepOwn()
	return root
}

// countKernels adds to the count of each scope those of the scopes in it.
func countKernels(scope *bytemap.Item) int {
	for _, child := range scope.Children {
		scope.Count += countKernels(child)
	}
	return scope.Count
}
