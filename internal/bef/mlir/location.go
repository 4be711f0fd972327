package mlir

import (
	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/render/doc"
)

// AppendLocation appends a location, as in loc("a.py":3:8), or nothing if it has no nodes.
func AppendLocation(dst []byte, f *bef.File, offset bef.LocationOffset) []byte {
	l := f.Location(offset)
	if !l.More() {
		return dst
	}
	return append(appendNode(append(dst, "loc("...), &f.LocationStrings, l.Next(), &l), ')')
}

// appendNode appends the node that was read last, and reads on for its children.
func appendNode(dst []byte, names *bef.StringTable, node *bef.LocationNode, l *bef.Location) []byte {
	if node.HasName() {
		name, _ := names.At(node.Name)
		dst = AppendString(dst, name)
	}
	switch node.Kind {
	case bef.LocationFile:
		dst = doc.AppendDecimal(append(dst, ':'), node.Line)
		return doc.AppendDecimal(append(dst, ':'), node.Column)
	case bef.LocationName:
		child := l.Next()
		if child.Kind == bef.LocationUnknown {
			return dst
		}
		return append(appendNode(append(dst, '('), names, child, l), ')')
	case bef.LocationCallSite:
		dst = appendNode(append(dst, "callsite("...), names, l.Next(), l)
		return append(appendNode(append(dst, " at "...), names, l.Next(), l), ')')
	case bef.LocationFused:
		if node.Children == 1 { // MLIR fuses one location to itself
			return appendNode(dst, names, l.Next(), l)
		}
		dst = append(dst, "fused["...)
		for i := range node.Children {
			dst = appendNode(comma(dst, i), names, l.Next(), l)
		}
		return append(dst, ']')
	default:
		return append(dst, "unknown"...)
	}
}
