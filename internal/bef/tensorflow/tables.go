package tensorflow

import (
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/bef"
)

// An Entry is a place in one of the runtime's tables: an op_key, or the index of
// a resource. The tables outlive a file, so another file may fill the entry.
type Entry struct {
	Table  string // kernels of different families are not taken to share one
	Number int64
}

// Tables says which kernels of a file fill and read the runtime's tables. Only
// those count whose attributes fit a form. Lists are in file order.
type Tables struct {
	Creators  map[Entry][]Site
	Executors map[Entry][]Site // left empty if the file creates no op
	Setters   map[Entry][]Site
	// Incomplete says that some kernel fills an entry that could not be read.
	Incomplete bool
}

// Tables returns the file's use of the tables.
func (m *Model) Tables() *Tables { return m.tables.Get(m.findTables) }

func (m *Model) findTables() *Tables {
	t := &Tables{Creators: map[Entry][]Site{}, Executors: map[Entry][]Site{}, Setters: map[Entry][]Site{}}
	byRole := [...]map[Entry][]Site{Executes: t.Executors, Creates: t.Creators, SetsResource: t.Setters}
	roles := []Role{Creates, SetsResource}
	if slices.Contains(m.kinds, kind{role: Creates}) {
		roles = append(roles, Executes)
	}
	for s := range m.Playing(roles...) {
		role := m.Role(s)
		if entry, ok := m.Entry(s); ok {
			byRole[role][entry] = append(byRole[role][entry], s)
		} else if role == Creates || role == SetsResource {
			t.Incomplete = true
		}
	}
	return t
}

// Entry returns the key of the op that a kernel creates or executes, or the
// index of the resource that it sets.
func (m *Model) Entry(s Site) (Entry, bool) {
	attribute := "op_key"
	switch m.Role(s) {
	case Executes, Creates:
	case SetsResource:
		attribute = "index"
	default:
		return Entry{}, false
	}
	number, ok := m.Integer(s, attribute)
	return Entry{m.tableOf(s), number}, ok && m.Form(s) != nil
}

// Fetched returns the resources that a kernel gets, one for each tensor result.
func (m *Model) Fetched(s Site) (table string, indices bef.Value, ok bool) {
	if m.Role(s) != GetsResource || m.Form(s) == nil {
		return "", bef.Value{}, false
	}
	return m.tableOf(s), m.Value(s, "indices"), true
}

// tableOf returns the dialect or, for resources that are not plain tensors, their kind.
func (m *Model) tableOf(s Site) string {
	dialect, name, _ := strings.Cut(m.KernelName(s), ".")
	if role := m.Role(s); role == Executes || role == Creates {
		return dialect
	}
	return name[len("set_"):]
}

// OpParts names the attributes that an executeop repeats from its createop.
func OpParts() []string { return []string{"op_name", "op_attrs", "op_func_attrs", "device"} }
