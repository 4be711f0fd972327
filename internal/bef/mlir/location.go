package mlir

import (
	"strconv"

	"github.com/binspect/binspect/internal/bef"
)

// AppendLocation appends a location, as in loc("a.py":3:8), or nothing if it is empty.
func AppendLocation(dst []byte, f *bef.File, l bef.Location) []byte {
	if len(l) == 0 {
		return dst
	}
	dst, _ = appendNode(append(dst, "loc("...), &f.LocationStrings, l)
	return append(dst, ')')
}

// appendNode appends the first node with its children, and returns the nodes
// that follow them.
func appendNode(dst []byte, names *bef.StringTable, l bef.Location) ([]byte, bef.Location) {
	node, rest := &l[0], l[1:]
	if node.HasName() {
		name, _ := names.At(node.Name)
		dst = AppendString(dst, name)
	}
	switch node.Kind {
	case bef.LocationFile:
		dst = strconv.AppendUint(append(dst, ':'), uint64(node.Line), 10)
		return strconv.AppendUint(append(dst, ':'), uint64(node.Column), 10), rest
	case bef.LocationName:
		if rest[0].Kind == bef.LocationUnknown {
			return dst, rest[1:]
		}
		dst, rest = appendNode(append(dst, '('), names, rest)
		return append(dst, ')'), rest
	case bef.LocationCallSite:
		dst, rest = appendNode(append(dst, "callsite("...), names, rest)
		dst, rest = appendNode(append(dst, " at "...), names, rest)
		return append(dst, ')'), rest
	case bef.LocationFused:
		if node.Children == 1 { // MLIR fuses one location to itself
			return appendNode(dst, names, rest)
		}
		dst = append(dst, "fused["...)
		for i := range node.Children {
			dst, rest = appendNode(comma(dst, i), names, rest)
		}
		return append(dst, ']'), rest
	default:
		return append(dst, "unknown"...), rest
	}
}
