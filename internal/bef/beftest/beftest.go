// Package beftest makes BEF files for tests: by changing the sections of a real
// one, or from a small description.
package beftest

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/binspect/binspect/internal/bef"
)

// Sections holds the payloads of a file by id. A nil one is absent.
type Sections [bef.SectionRegisterTypes + 1][]byte

// Split copies the sections of a file.
func Split(data []byte) *Sections {
	var sections Sections
	f, _ := bef.Decode(data)
	for _, s := range f.Sections {
		sections[s.ID] = bytes.Clone(f.Bytes(s.Payload))
	}
	return &sections
}

// Bytes returns the file, with every section 8-aligned.
func (s *Sections) Bytes() []byte {
	data := []byte(bef.Magic + "\x00")
	for id, payload := range s {
		if payload != nil {
			data = append(VBR(append(data, byte(id)), 2*len(payload)+1), 8)
			data = append(pad(data, 8, 0), payload...)
		}
	}
	return data
}

// Strip removes the optional sections.
func (s *Sections) Strip() *Sections {
	clear(s[bef.SectionAttributeTypes:])
	return s
}

func pad(b []byte, modulus, remainder int) []byte {
	for len(b)%modulus != remainder {
		b = append(b, bef.Padding)
	}
	return b
}

// VBR appends variable-length integers.
func VBR(dst []byte, values ...int) []byte {
	for _, v := range values {
		groups := []byte{byte(v & 0x7F)}
		for rest := v >> 7; rest > 0; rest >>= 7 {
			groups = append(groups, byte(rest)|0x80)
		}
		slices.Reverse(groups)
		dst = append(dst, groups...)
	}
	return dst
}

// Words appends 32-bit integers.
func Words(dst []byte, values ...int) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(v))
	}
	return dst
}

// Scalar returns a number as a value.
func Scalar(t bef.DType, bits uint64) bef.Value {
	return bef.Value{Type: bef.ValueType(t), Bytes: binary.LittleEndian.AppendUint64(nil, bits)[:t.Size()]}
}

// String returns a string as a value.
func String(s string) bef.Value {
	return bef.Value{Type: bef.TypeString, Bytes: append(Words(nil, len(s)), s...)}
}

// Vector returns a tensor of one dimension.
func Vector(t bef.DType, data []byte) bef.Value {
	const prefix = 28
	n := len(data) / t.Size()
	header := Words([]byte{8, byte(t), prefix, 0}, prefix+len(data), prefix, n, 1, n, 0)
	return bef.Value{Type: bef.TypeDense, Bytes: append(header, data...)}
}

// Aggregate returns a list of values that need an alignment of at most 4.
func Aggregate(elements ...bef.Value) bef.Value {
	prefix := 12 + 4*len(elements)
	b := make([]byte, prefix)
	Words(append(b[:0], 4, 0, byte(prefix), byte(prefix>>8)), 0, len(elements))
	for i, element := range elements {
		b = append(pad(b, 4, 3), byte(element.Type))
		binary.LittleEndian.PutUint32(b[12+4*i:], uint32(len(b)))
		b = append(b, element.Bytes...)
	}
	binary.LittleEndian.PutUint32(b[4:], uint32(len(b)))
	return bef.Value{Type: bef.TypeAggregate, Bytes: b}
}

// A Program is async functions without registers, whose kernels are all one name.
type Program struct {
	Kernel    string // "test.op" if empty
	Values    []bef.Value
	Functions []Function
	Location  []byte // shared by all kernels; its only string is "a.py" at 0
}

// A Function without a name is a region.
type Function struct {
	Name    string
	Kernels []Kernel
}

// A Kernel calls each of its attributes "value".
type Kernel struct {
	Value     []int // indexes in Program.Values
	Functions []int
}

// Holding returns a program with a kernel for each value.
func Holding(values ...bef.Value) Program {
	main := Function{Name: "main"}
	for i := range values {
		main.Kernels = append(main.Kernels, Kernel{Value: []int{i}})
	}
	return Program{Values: values, Functions: []Function{main}}
}

// Sections encodes the program.
func (p Program) Sections() *Sections {
	if p.Kernel == "" {
		p.Kernel = "test.op"
	}
	n := len(p.Functions)
	s := &Sections{
		bef.SectionStrings:         []byte("value\x00" + p.Kernel + "\x00"),
		bef.SectionAttributes:      {},
		bef.SectionKernels:         VBR(nil, 1, len("value\x00")),
		bef.SectionTypes:           {0},
		bef.SectionFunctionIndex:   VBR(nil, n),
		bef.SectionFunctions:       {},
		bef.SectionLocationStrings: []byte("a.py\x00"),
		bef.SectionLocations:       append([]byte{byte(bef.LocationUnknown)}, p.Location...),
		bef.SectionAttributeTypes:  VBR(nil, len(p.Values)),
		bef.SectionAttributeNames:  VBR(nil, n),
		bef.SectionRegisterTypes:   append(VBR(nil, n), make([]byte, n)...),
	}
	offsets := make([]int, len(p.Values))
	for i, v := range p.Values {
		modulus, remainder := v.Alignment()
		padded := pad(s[bef.SectionAttributes], modulus, remainder)
		offsets[i], s[bef.SectionAttributes] = len(padded), append(padded, v.Bytes...)
		s[bef.SectionAttributeTypes] = VBR(s[bef.SectionAttributeTypes], offsets[i], int(v.Type))
	}
	for _, fn := range p.Functions {
		s.addFunction(fn, offsets, min(len(p.Location), 1))
	}
	return s
}

func (s *Sections) addFunction(fn Function, offsets []int, location int) {
	s[bef.SectionFunctionIndex] = VBR(s[bef.SectionFunctionIndex], 0, len(s[bef.SectionFunctions]),
		len(s[bef.SectionStrings]), 0, 0)
	s[bef.SectionStrings] = append(s[bef.SectionStrings], fn.Name+"\x00"...)
	s[bef.SectionAttributeNames] = VBR(s[bef.SectionAttributeNames], len(fn.Kernels)+1)

	head := VBR(s[bef.SectionFunctions], 0, 0, len(fn.Kernels)+1, 0, 0, 0)
	records := Words(nil, int(bef.PseudoCode), int(bef.PseudoLocation), 0, 0, 0, 1, len(fn.Kernels), 0)
	for i := range fn.Kernels {
		records = Words(records, i+1)
	}
	for _, k := range fn.Kernels {
		head = VBR(head, len(records), 0, 0)
		records = Words(records, 0, location, 0, len(k.Value), len(k.Functions), 0)
		for _, value := range k.Value {
			records = Words(records, offsets[value])
			s[bef.SectionAttributeNames] = append(s[bef.SectionAttributeNames], 0)
		}
		records = Words(records, k.Functions...)
	}
	s[bef.SectionFunctions] = append(pad(head, 4, 0), records...)
}
