package tensorflow

import (
	"strings"

	"github.com/binspect/binspect/internal/bef"
)

// MaxName is where the name of a node, an op or a device is cut, since views
// repeat it at every use.
const MaxName = 1024

// OpPrefix starts the names of TensorFlow's ops.
const OpPrefix = "tf."

func clip[S string | []byte](name S) string {
	return bef.ClipName(string(name[:min(len(name), MaxName+1)]), MaxName)
}

// A Label says which node a kernel was made for. Either part may be empty, and
// names may repeat.
type Label struct {
	Name string // as in "dense/BiasAdd"
	Op   string // as in "tf.BiasAdd"
}

// Label returns the node of a kernel. That includes the kernels that only serve
// a node, such as the one that stores its result.
func (m *Model) Label(s Site) Label {
	if !m.Present || s.Index == 0 {
		return Label{}
	}
	place := placeAt(m.File, s.Kernel().Location())
	switch m.Role(s) {
	case Executes, Creates:
		if op := m.Text(s, "op_name"); op != "" {
			return Label{place.name, op}
		}
	case Constant:
		return Label{place.name, OpPrefix + "Const"}
	}
	return place.label()
}

// LabelAt reads a location as TensorFlow writes them: fused["Relu:", "dense/act@function"].
func LabelAt(f *bef.File, offset bef.LocationOffset) Label { return placeAt(f, offset).label() }

// A place is what a location says of a node.
type place struct{ name, opType string }

// placeAt lets a later name win, since a merged node lists its originals first.
func placeAt(f *bef.File, offset bef.LocationOffset) (p place) {
	f.EachOwnName(offset, func(text string) {
		if op, isOp := strings.CutSuffix(text, ":"); isOp {
			p.opType = clip(op)
		} else if name, _, _ := strings.Cut(text, "@"); name != "" {
			p.name = clip(name)
		}
	})
	return p
}

func (p place) label() Label {
	if p.opType == "" {
		return Label{Name: p.name}
	}
	return Label{p.name, OpPrefix + p.opType}
}

// String names the node in a message, as in "node dense/act, op tf.Relu".
func (label Label) String() string {
	switch {
	case label.Name != "" && label.Op != "":
		return "node " + label.Name + ", op " + label.Op
	case label.Name != "":
		return "node " + label.Name
	case label.Op != "":
		return "op " + label.Op
	}
	return ""
}
