package bef

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A FunctionKind says how a function runs.
type FunctionKind uint8

// The kinds of function.
const (
	Async  FunctionKind = iota // each kernel runs when its operands are ready
	Native                     // the runtime provides it: there is no body
	Sync                       // the kernels run in table order
)

func (k FunctionKind) String() string {
	switch k {
	case Async:
		return "async"
	case Native:
		return "native"
	case Sync:
		return "sync"
	}
	return "kind " + strconv.Itoa(int(k))
}

// A Function is an entry of the function index, with its body.
type Function struct {
	Index     FunctionIndex
	Kind      FunctionKind
	named     bool // the file has names for some attributes of its kernels
	Offset    FunctionOffset
	Location  LocationOffset
	Name      Name
	Arguments []TypeIndex
	Results   []TypeIndex

	Registers       []Register
	Kernels         []Kernel // the pseudo kernel comes first
	ResultRegisters []RegisterIndex

	// Damage is why the body is incomplete, or nil. Facts that follow from a
	// whole body, such as the readers of a register, are then unreliable.
	Damage *Error

	Spans FunctionSpans
}

// A Register holds one value. Arguments come first.
type Register struct {
	UserCount uint32    // as stored
	Type      TypeIndex // NoType in a stripped file; see Function.RegisterTypes
	start     uint32
}

// FileOffset returns where the user count is.
func (r Register) FileOffset() int { return int(r.start) }

// RecordStart returns where the kernel table puts a record, even a damaged one.
func (fn *Function) RecordStart(k *Kernel) int { return int(fn.Spans.records) + int(k.Offset) }

// HasBody reports whether the function is meant to have a body.
func (fn *Function) HasBody() bool { return fn.Kind != Native }

// IsRegion reports whether the function is what an MLIR region turns into.
func (fn *Function) IsRegion() bool {
	return fn.Kind == Async && fn.Name.Text == ""
}

// Describe names the function in a message, as "function main" or "function 3".
func (fn *Function) Describe() string {
	const longest = 80
	if fn.Name.Text == "" {
		return "function " + strconv.Itoa(int(fn.Index))
	}
	return "function " + ClipName(fn.Name.Text, longest)
}

// ClipName bounds a name for a message. Unlike prose.Clip, it marks the cut in
// ASCII, and drops from a name that it cuts every byte that is not UTF-8.
func ClipName(name string, bytes int) string {
	if len(name) <= bytes {
		return name
	}
	return strings.ToValidUTF8(name[:bytes], "") + "..."
}

// HasRegister reports whether a register is in the table. The pseudo result is not.
func (fn *Function) HasRegister(r RegisterIndex) bool { return uint64(r) < uint64(len(fn.Registers)) }

// PseudoResult returns the register that starts the kernels without operands.
func (fn *Function) PseudoResult() RegisterIndex { return RegisterIndex(len(fn.Registers)) }

// KernelCount returns the number of kernels, not counting the pseudo kernel.
func (fn *Function) KernelCount() int { return max(len(fn.Kernels)-1, 0) }

// RegisterTypes returns the type of each register as far as it is known: from
// the RegisterTypes section, or else from the signature. The rest are NoType.
func (fn *Function) RegisterTypes() []TypeIndex {
	types := make([]TypeIndex, len(fn.Registers))
	for r := range types {
		types[r] = fn.Registers[r].Type
		if types[r] == NoType && r < len(fn.Arguments) {
			types[r] = fn.Arguments[r]
		}
	}
	for i, r := range fn.ResultRegisters {
		if fn.HasRegister(r) && types[r] == NoType {
			types[r] = fn.Results[i]
		}
	}
	return types
}

// FirstOfNames returns, for each function, the first that has its name. It sorts,
// since a map of names would take a sixth as much memory as the whole model.
func (f *File) FirstOfNames() []FunctionIndex {
	order, first := make([]FunctionIndex, len(f.Functions)), make([]FunctionIndex, len(f.Functions))
	for i := range order {
		order[i] = FunctionIndex(i)
	}
	name := func(i FunctionIndex) string { return f.Functions[i].Name.Text }
	slices.SortFunc(order, func(a, b FunctionIndex) int {
		return cmp.Or(strings.Compare(name(a), name(b)), cmp.Compare(a, b))
	})
	for at, i := range order {
		first[i] = i
		if at > 0 && name(order[at-1]) == name(i) {
			first[i] = first[order[at-1]]
		}
	}
	return first
}

// minEntrySize is a kind, an offset, a name and two empty lists.
const minEntrySize = 5

func (d *decoder) readFunctionIndex(names *nameBudget) {
	c := d.open(SectionFunctionIndex, FaultTable)
	defer d.close(&c, SectionFunctionIndex)
	d.Functions = make([]Function, c.count("function count", "index entries", minEntrySize))
	for i := range d.Functions {
		fn, faults := &d.Functions[i], len(d.faults)
		fn.Index, fn.Location = FunctionIndex(i), NoLocation
		d.readEntry(&c, fn, names)
		if c.err != nil {
			d.Functions = d.Functions[:i]
			return
		}
		d.blame(fn, faults)
	}
}

func (d *decoder) readEntry(c *cursor, fn *Function, names *nameBudget) {
	start := c.at
	fn.Kind = FunctionKind(c.byte("function kind"))
	if fn.Kind > Sync {
		d.add(violation(FaultFunctionKind, start,
			"the kind is %d, not 0 (async), 1 (native) or 2 (sync); TFRT drops the entry, "+
				"which shifts the later indexes", uint8(fn.Kind)))
	}
	fn.Offset = FunctionOffset(c.vbr("function offset"))
	fn.Name = d.readName(c, "function name", names)
	fn.Spans.entry, fn.Spans.arguments = uint32(start), c.mark()
	fn.Arguments = d.readTypes(c, "argument count", "argument type")
	fn.Spans.results = c.mark()
	fn.Results = d.readTypes(c, "result count", "result type")
	fn.Spans.entryEnd = c.mark()
}

func (d *decoder) readTypes(c *cursor, count, what string) []TypeIndex {
	types := make([]TypeIndex, c.count(count, "types", 1))
	for i := range types {
		types[i] = d.readTypeIndex(c, what)
	}
	return types
}
