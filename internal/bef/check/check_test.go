package check_test

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/check"
	"github.com/binspect/binspect/internal/testenv"
)

// A patient is a sample that a test corrupts. The model stays that of the original.
type patient struct {
	*bef.File
	data []byte
}

func admit(t testing.TB, path string) *patient {
	t.Helper()
	data := testenv.Read(t, path)
	f, err := bef.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return &patient{f, bytes.Clone(data)}
}

func (p *patient) byte(at int, value byte) int { p.data[at] = value; return at }

func (p *patient) word(at int, value uint32) int {
	binary.LittleEndian.PutUint32(p.data[at:], value)
	return at
}

func (p *patient) faults() check.Faults {
	f, _ := bef.Decode(p.data)
	return check.Find(f)
}

// function returns the first function that fits.
func (p *patient) function(fits func(*bef.Function) bool) *bef.Function {
	return &p.Functions[slices.IndexFunc(p.Functions, func(fn bef.Function) bool { return fits(&fn) })]
}

func (p *patient) attribute(t bef.ValueType) *bef.Attribute {
	return &p.Attributes[slices.IndexFunc(p.Attributes, func(a bef.Attribute) bool { return a.Type == t })]
}

// regionIn returns the offset of a function's first reference to a region, or -1.
func (p *patient) regionIn(fn *bef.Function) int {
	for _, k := range fn.Kernels {
		if list := k.Functions(); list.Len() > 0 && p.Function(list.At(0)).IsRegion() {
			return list.FileOffset(0)
		}
	}
	return -1
}

// swapKernels exchanges the two real kernels of tiny.bef, and mends the used-by lists.
func swapKernels(p *patient) {
	copy(p.data[0x41:], []byte{0x5c, 3, 0, 0x34, 0, 1})
	p.word(0x70, 2)
	p.word(0x74, 1)
	p.word(0x78, 1)
	p.word(0xa0, 1)
}

// A corruption damages a sample, and returns the offset that the one finding must have.
type corruption struct {
	rule, sample string
	corrupt      func(p *patient) int
	says         string
}

// `binspect hex` lays out tiny.bef byte by byte.
var corruptions = []corruption{
	{"truncated", "tiny", func(p *patient) int { p.data = p.data[:0x90]; return 0x90 }, "inside the Functions section"},
	{"truncated", "tiny", func(p *patient) int { p.data = p.data[:2]; return 2 }, "header"},
	{"trailing-bytes", "tiny", func(p *patient) int {
		p.data = append(p.data, "junk"...)
		return len(p.Data)
	}, "4 bytes"},
	{"trailing-bytes", "tiny.stripped", func(p *patient) int {
		p.data = append(p.data, make([]byte, 4096)...)
		return len(p.Data)
	}, "4096 zero bytes"},
	{"section-header", "tiny", func(p *patient) int { return p.byte(0x19, 3) }, "not a power of two"},
	{"section-header", "tiny", func(p *patient) int { return p.byte(0x04, 0x28) }, "Strings section claims 20 bytes"},
	{"section-missing", "tiny", func(p *patient) int { return p.byte(0x25, 0x43) }, "id 67 instead of 3"},
	{"section-missing", "tiny", func(p *patient) int { p.data = p.data[:0xef]; return 0xef }, "AttributeNames"},
	{"section-repeated", "tiny", func(p *patient) int {
		p.data = append(p.data, p.Data[0x25:0x29]...)
		return len(p.Data)
	}, "Types"},
	{"unknown-section", "tiny", func(p *patient) int {
		p.data = append(p.data, 11, 2, 0)
		return len(p.Data)
	}, "section 11, of 1 byte"},
	{"table-size", "tiny", func(p *patient) int { return p.byte(0x22, 9) }, "count is 9"},
	{"table-size", "tiny", func(p *patient) int { return p.byte(0x22, 1) }, "leaves 1 byte unread"},
	{"table-size", "tiny", func(p *patient) int { return p.byte(0x2b, 0) }, "FunctionIndex"},
	{"unterminated-string", "tiny", func(p *patient) int { return p.byte(0x16, 'x') }, "NUL"},
	{"string-offset", "tiny", func(p *patient) int { return p.byte(0x24, 100) }, "kernel name is at offset 100"},
	{"type-index", "tiny", func(p *patient) int { return p.byte(0x30, 1) }, "argument type"},
	{"function-kind", "tiny", func(p *patient) int { return p.byte(0x2c, 3) }, "the kind is 3"},
	{"function-offset", "tiny", func(p *patient) int { return p.byte(0x2d, 4) }, "it should be 0"},
	{"function-name-repeated", "mixed_kinds", func(p *patient) int {
		return p.byte(p.Functions[1].Name.Span().Start, byte(p.Functions[0].Name.Offset))
	}, "functions 0 and 1"},
	{"function-body", "tiny", func(p *patient) int { return p.byte(0x3d, 100) }, "kernel count is 100"},
	{"pseudo-kernel", "tiny", func(p *patient) int { return p.word(0x48, 0) }, "should be 0xabababab"},
	{"pseudo-kernel", "tiny", func(p *patient) int { return p.word(0x68, 2) }, "should be r3"},
	{"kernel-alignment", "tiny", func(p *patient) int { return p.byte(0x41, 0x35) }, "offset 53"},
	{"kernel-record", "tiny", func(p *patient) int { return p.byte(0x41, 0x38) }, "it should be 52"},
	{"kernel-record", "tiny", func(p *patient) int { return p.word(0xac, 2) }, "argument count is 2, and should be 3"},
	{"kernel-record", "tiny", func(p *patient) int {
		return p.word(0x94, 1<<30)
	}, "used-by count is 1073741824, and should be 1"},
	{"kernel-record", "tiny", func(p *patient) int { return p.word(0x90, 0) }, "result count is 0, and should be 1"},
	{"kernel-code", "tiny", func(p *patient) int { return p.word(0x7c, 2) }, "only 2 names"},
	{"function-index", "control_while", func(p *patient) int {
		refers := func(k bef.Kernel) bool { return k.Functions().Len() > 0 }
		fn := p.function(func(fn *bef.Function) bool { return slices.ContainsFunc(fn.Kernels, refers) })
		return p.word(fn.Kernels[slices.IndexFunc(fn.Kernels, refers)].Functions().FileOffset(0), 0xFFFFFFFF)
	}, "undefined name"},
	{"region-cycle", "region_nested", func(p *patient) int {
		region := p.function(func(fn *bef.Function) bool { return fn.IsRegion() && p.regionIn(fn) >= 0 })
		return p.word(p.regionIn(region), uint32(region.Index))
	}, "cannot hold it"},
	{"region-shared", "region_nested", func(p *patient) int {
		hasTwo := func(k bef.Kernel) bool { return k.Functions().Len() > 1 }
		fn := p.function(func(fn *bef.Function) bool { return slices.ContainsFunc(fn.Kernels, hasTwo) })
		regions := fn.Kernels[slices.IndexFunc(fn.Kernels, hasTwo)].Functions()
		return p.word(regions.FileOffset(1), uint32(regions.At(0)))
	}, "already belongs"},
	{"register-range", "tiny", func(p *patient) int { return p.word(0xc4, 3) }, "pseudo result"},
	{"register-range", "tiny", func(p *patient) int { return p.word(0xcc, 9) }, "probably be r2"},
	{"register-range", "tiny", func(p *patient) int { return p.byte(0x47, 9) }, "should be r2"},
	{"register-redefined", "tiny", func(p *patient) int { return p.word(0x9c, 2) }, "probably be r1"},
	{"register-undefined", "tiny.stripped", func(p *patient) int {
		// The last kernel loses its result, and the section the two words for it.
		record := p.Functions[0].Kernels[2].Record()
		p.word(record.Start+20, 0)
		p.byte(p.Section(bef.SectionFunctions).Header.Start+2, 0x31-16)
		p.data = slices.Concat(p.data[:record.Start+24], p.data[record.Start+28:record.End-4], p.data[record.End:])
		return p.Functions[0].Registers[2].FileOffset()
	}, "returns it"},
	{"use-before-definition", "tiny", func(p *patient) int { swapKernels(p); return 0xc4 }, "the later kernel 2 (d.k)"},
	{"dataflow-cycle", "tiny.stripped", func(p *patient) int {
		// The kernels exchange their results, with the counts and the return.
		fn := &p.Functions[0]
		first, second := fn.Kernels[1].Record(), fn.Kernels[2].Record()
		var records []byte
		for _, w := range []uint32{0, 4, 0, 1, 0, 1, 0, 0, 2, 1, 8, 3, 0, 0, 1, 1, 0, 1, 0, 1, 2} {
			records = binary.LittleEndian.AppendUint32(records, w)
		}
		copy(p.data[first.Start:second.End], records)
		p.byte(fn.Kernels[2].Entry().Start, byte(fn.Kernels[2].Offset)-4)
		return fn.Kernels[2].Arguments().FileOffset(1) - 4
	}, "2 → 2"},
	{"wrong-operand", "tiny", func(p *patient) int { return p.word(0xc4, 2) }, "should be r1"},
	{"operand-count", "tiny", func(p *patient) int { return p.byte(0x45, 4) }, "never run"},
	{"operand-count", "tiny", func(p *patient) int { return p.byte(0x45, 2) }, "before all its operands"},
	{"used-by-list", "tiny", func(p *patient) int { return p.word(0xa0, 1) }, "entry should be 2"},
	{"used-by-list", "tiny", func(p *patient) int { return p.word(0x70, 7) }, "pseudo result"},
	{"user-count", "tiny", func(p *patient) int { return p.byte(0x3a, 1) }, "should be 2"},
	{"user-count", "tiny", func(p *patient) int { return p.byte(0x3c, 2) }, "leak"},
	{"wrong-result", "tiny", func(p *patient) int { return p.byte(0x47, 1) }, "should be r2"},
	{"sync-result", "sync_basic", func(p *patient) int {
		fn := p.function(func(fn *bef.Function) bool {
			return fn.Kind == bef.Sync && len(fn.Arguments) > 0 && len(fn.Results) > 0
		})
		return p.byte(fn.Spans.ResultRegisters().Start, 0)
	}, "is an argument"},
	{"register-type", "model_mlp", func(p *patient) int {
		fn := p.function(func(fn *bef.Function) bool { return len(fn.Arguments) > 0 })
		return p.byte(fn.Spans.RegisterTypes().Start+1, byte(int(fn.Arguments[0]+1)%len(p.Types)))
	}, "as argument 0"},
	{"attribute-offset", "tiny.stripped", func(p *patient) int {
		return p.word(p.Functions[0].Kernels[1].Attributes().FileOffset(0), 4)
	}, "only 4 bytes"},
	{"attribute-offset", "tiny", func(p *patient) int { return p.word(0x98, 2) }, "probably be 0"},
	{"attribute-offset", "tiny", func(p *patient) int { return p.byte(0xed, 1) }, "lists offset 1"},
	{"attribute-value", "attr_dense", func(p *patient) int {
		return p.byte(p.attribute(bef.TypeDense).Span.Start, 4)
	}, "alignment 4"},
	{"attribute-value", "attr_aggregates", func(p *patient) int {
		return p.word(p.attribute(bef.TypeAggregate).Span.Start+12, 0)
	}, "points back"},
	{"attribute-alignment", "tiny", func(p *patient) int {
		// Long-winded sizes take the place of the padding before the value.
		copy(p.data[0x17:], []byte{1, 0x80, 0x08, 7, 0, 0, 0, 2, 0x80, 0x80})
		copy(p.data[0x21:], []byte{6})
		return 0x17
	}, "multiple of 4"},
	{"attribute-unused", "attr_dense", func(p *patient) int {
		fn := p.function(func(fn *bef.Function) bool { return fn.KernelCount() > 1 })
		offsets := fn.Kernels[1].Attributes()
		p.word(offsets.FileOffset(0), uint32(p.Attributes[len(p.Attributes)-1].Offset))
		return p.Attribute(offsets.At(0)).Entry().Start
	}, "no kernel uses"},
	{"attribute-unrecognized", "model_mlp.stripped", func(p *patient) int {
		start := p.attribute(bef.TypeDense).Span.Start
		p.byte(start+4, 1)
		return start
	}, "no value of any type"},
	{"location-offset", "tiny", func(p *patient) int { return p.word(0xa8, 1) }, "middle of another record"},
	{"location-record", "tiny", func(p *patient) int { return p.byte(0xe2, 9) }, "tag is 9"},
	{"location-record", "tiny", func(p *patient) int { p.byte(0xe1, 0x81); return 0xde }, "runs on"},
	{"optional-mismatch", "tiny", func(p *patient) int { return p.byte(0xf2, 2) }, "for 2 kernels"},
	{"unused-kernel-name", "tiny", func(p *patient) int { p.word(0x7c, 1); return 0x23 }, "d.k"},
}

func TestEachRule(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range slices.Concat(corruptions, acrossKernels) {
		tested[c.rule] = true
		t.Run(c.rule, func(t *testing.T) {
			p := admit(t, testenv.Sample(t, "bef/"+c.sample+".bef"))
			offset := c.corrupt(p)
			faults := p.faults()
			if len(faults) != 1 || faults[0].Rule.Name != c.rule || faults[0].Offset != offset {
				t.Fatalf("want one finding at %d, got %+v", offset, faults)
			}
			worded := faults[0].Finding()
			if text := worded.Message + "\n" + strings.Join(worded.Notes, "\n"); !strings.Contains(text, c.says) {
				t.Errorf("%q is not in\n%s", c.says, text)
			}
		})
	}
	for _, rule := range check.Rules() {
		if !tested[rule.Name] || rule.Summary == "" || rule.Explanation == "" {
			t.Errorf("%s is listed twice, or lacks a test or its text", rule.Name)
		}
		delete(tested, rule.Name)
	}
	if len(tested) > 0 {
		t.Errorf("not in Rules: %v", tested)
	}
}

func TestIndependentFaultsAreAllReported(t *testing.T) {
	p := admit(t, testenv.Sample(t, "bef/tiny.bef"))
	type place struct {
		offset   int
		kernel   bef.KernelIndex
		register bef.RegisterIndex
		line     int
	}
	want := []place{
		{p.byte(0x3a, 5), bef.NoKernel, 0, 2},
		{p.byte(0x42, 3), 1, check.NoRegister, 3},
		{p.word(0xc4, 9), 2, check.NoRegister, 4},
	}
	p.data = append(p.data, 0, 0)
	faults := p.faults()
	var got []place
	for _, f := range faults.In(0) {
		got = append(got, place{f.Offset, f.Kernel, f.Register, f.Finding().Source.Value.Line})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if outside := faults.In(bef.NoFunction); len(outside) != 1 || len(faults.In(1)) != 0 {
		t.Errorf("outside the function: %+v", outside)
	}
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string]string{
		"the version is 1": bef.Magic + "\x01",
		"more sections":    bef.Magic + "\x00\x05\x00" + strings.Repeat("\x20\x00", bef.MaxSections),
	} {
		f, _ := bef.Decode([]byte(data))
		if err := check.Refusal(f); err == nil || !strings.Contains(err.Error(), want) || len(check.Run(f)) != 0 {
			t.Errorf("want %q, got refusal %v and findings %v", want, err, check.Run(f))
		}
	}
}

func TestValidFilesHaveNoFindings(t *testing.T) {
	for _, path := range testenv.Samples(t, "bef/*.bef") {
		f := admit(t, path).File
		if found := check.Run(f); len(found) > 0 || check.Refusal(f) != nil {
			t.Errorf("%s: %v %+v", filepath.Base(path), check.Refusal(f), found)
		}
	}
}
