package bef_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
	"github.com/binspect/binspect/internal/testenv"
)

// onlyFault returns the one fault of a file.
func onlyFault(t *testing.T, data []byte) (*bef.File, *bef.Error) {
	t.Helper()
	f, err := bef.Decode(data)
	if len(f.Faults) != 1 {
		t.Fatalf("faults %q, want one", f.Faults)
	}
	if fault := f.Faults[0]; fault.Damage != (err != nil) {
		t.Fatalf("%q has Damage %v, but the error is %v", fault, fault.Damage, err)
	}
	return f, f.Faults[0]
}

// The body of tiny.bef is a location at 0, 3 registers at 1, 3 kernels at 5, a
// result at 15 and the records at 16.
func TestEachLoadFailureHasItsOwnMessage(t *testing.T) {
	const index, body = bef.SectionFunctionIndex, bef.SectionFunctions
	const huge = "\xff\xff\xff\xff\x7f"
	splice := func(from, to int, with string) func(*beftest.Sections) {
		return func(s *beftest.Sections) { s[body] = slices.Replace(s[body], from, to, []byte(with)...) }
	}
	for _, test := range []struct {
		change  func(*beftest.Sections)
		kind    bef.FaultKind
		section bef.SectionID
		offset  int
		damage  bool
		message string
	}{
		{func(s *beftest.Sections) {
			s[index] = slices.Replace(s[index], 2, 3, 0x82, 0)
		}, bef.FaultFunctionOffset, index, 2, true,
			"the function offset is 256, but the Functions section has only 152 bytes"},
		{splice(0, 152, "\x80"), bef.FaultFunctionLocation, body, 0, true,
			"the location is cut off by the end of the Functions section"},
		{splice(1, 2, "\x8f\x00"), bef.FaultRegisterCount, body, 1, true,
			"the register count is 1920, but the Functions section ends before that many user counts"},
		{splice(3, 4, huge), bef.FaultUserCount, body, 3, true,
			"the user count of a register is too large: it is over 4294967295"},
		{splice(5, 152, ""), bef.FaultKernelCount, body, 5, true,
			"the kernel count is cut off by the end of the Functions section"},
		{splice(10, 11, huge), bef.FaultKernelEntry, body, 10, true,
			"the operand count in a kernel entry is too large: it is over 4294967295"},
		{splice(15, 152, ""), bef.FaultResultRegister, body, 15, true,
			"the result register is cut off by the end of the Functions section"},
		{splice(15, 16, "\x09"), bef.FaultResultRegister, body, 15, false,
			"result register 9, but only 3 are declared"},
		{func(s *beftest.Sections) { s[index][1], s[body][15] = 2, 0 }, bef.FaultSyncResultArgument, body, 15, false,
			"result register 0 is an argument, which a sync function may not return"},
		{func(s *beftest.Sections) {
			s[index] = []byte{1, 2, 0, 10, 1, 0, 2, 0, 0}
			splice(15, 16, "\x02\x02\xcc\xcc\xcc")(s)
		}, bef.FaultSyncResultRepeated, body, 16, false,
			"result register 2 is already another result, which a sync function may not repeat"},
		{splice(15, 152, "\x80\x02"), bef.FaultAlignment, body, 17, true,
			"the padding that gives the kernel records their 4-byte alignment is cut off by the end of the " +
				"Functions section"},
		{splice(9, 10, "\x35"), bef.FaultAlignment, body, 9, true,
			"kernel 1 is at offset 53, which breaks the 4-byte alignment of kernel records"},
		{splice(148, 152, ""), bef.FaultKernelRecord, body, 108, true,
			"the counts in the record of kernel 2 call for 11 words, but the Functions section ends after 10"},
	} {
		t.Run(test.message, func(t *testing.T) {
			sections := beftest.Split(testenv.Read(t, testenv.Sample(t, "bef/tiny.bef")))
			test.change(sections)
			f, fault := onlyFault(t, sections.Bytes())
			offset := fault.Offset - f.Section(test.section).Payload.Start
			sameCause := fault.Cause == "function f: "+test.message && fault.Kind == test.kind
			if !sameCause || offset != test.offset || fault.Damage != test.damage {
				t.Errorf("got %+v, at %d in the section", *fault, offset)
			}
		})
	}
}

func TestOneBadFunctionHidesNoOther(t *testing.T) {
	data := testenv.Read(t, testenv.Sample(t, "bef/control_while.bef"))
	whole, _ := bef.Decode(bytes.Clone(data))
	copy(data[whole.Functions[0].Spans.Registers().Start:], "\xff\xff\x7f")
	f, fault := onlyFault(t, data)
	if f.Functions[0].Damage != fault {
		t.Errorf("the damage of function 0 is %v", f.Functions[0].Damage)
	}
	for i := 1; i < len(whole.Functions); i++ {
		got, want := &f.Functions[i], &whole.Functions[i]
		if got.Damage != nil || got.Spans.Body() != want.Spans.Body() || !slices.Equal(got.Registers, want.Registers) {
			t.Errorf("function %d is affected", i)
		}
	}
}

func TestContainerFaults(t *testing.T) {
	const old = "this is an old BEF layout from before mid-2021 (written "
	for _, test := range []struct{ data, message string }{
		{"\x03\x02\x23\x07", "the file does not start with 0B EF"},
		{"\x0b\xef", "the file ends inside its 3-byte header"},
		{"\x0b\xef\x01", "the version is 1"},
		{"\x0b\xef\x00", "the file ends without the Strings section"},
		{"\x0b\xef\x00\x00\x08ab", "the file ends inside the Strings section, after 2 of its 4 bytes"},
		{"\x0b\xef\x00\x00\x01\x03", "the alignment of the Strings section is 3"},
		{"\x0b\xef\x00\x02\x00\x01\x00", old + "before 11 February 2021)"},
		{"\x0b\xef\x00\x00\x00\x01\x00\x0b\x00\x02\x00", old + "between February and June 2021)"},
		{"\x0b\xef\x00\x00\x00\x01\x00\x02\x04f\x00\x05\x02\x00\x07\x08\xab\xab\xab\xab", old + "in February 2021)"},
		{"\x0b\xef\x00" + strings.Repeat("\x20\x00", bef.MaxSections+1), "the file has more sections than the limit"},
	} {
		if _, fault := onlyFault(t, []byte(test.data)); !strings.HasPrefix(fault.Cause, test.message) || !fault.Damage {
			t.Errorf("%.20q: got %q, want %q", test.data, fault, test.message)
		}
	}
}

// A cut is one cause, so it is one fault; and it is none only where the
// optional groups of sections begin.
func TestEveryPrefix(t *testing.T) {
	for _, name := range []string{"mixed_kinds", "attr_aggregates", "locations"} {
		whole := decode(t, testenv.Sample(t, "bef/"+name+".bef"))
		valid := []int{
			whole.Section(bef.SectionLocationStrings).Header.Start,
			whole.Section(bef.SectionAttributeTypes).Header.Start,
		}
		for n := range len(whole.Data) {
			f, err := bef.Decode(whole.Data[:n:n])
			if slices.Contains(valid, n) != (err == nil) || len(f.Faults) > 1 {
				t.Fatalf("%s cut at %d: %q", name, n, f.Faults)
			}
		}
	}
}

// The spans of the records of a whole file leave no byte out, but for padding
// between values.
func TestSpansTileTheSections(t *testing.T) {
	for _, path := range testenv.Samples(t, "bef/*.bef") {
		f := decode(t, path)
		var bodies, locations []bef.Span
		for i := range f.Functions {
			if fn := &f.Functions[i]; fn.HasBody() {
				s := fn.Spans
				bodies = append(bodies, s.Location(), s.Registers(), s.Kernels(), s.ResultRegisters(), s.Padding())
				locations = append(locations, f.LocationSpan(fn.Location))
				for k := range fn.Kernels {
					bodies = append(bodies, fn.Kernels[k].Record())
					if k > 0 {
						locations = append(locations, f.LocationSpan(fn.Kernels[k].Location()))
					}
				}
			}
		}
		// A location that the writer could not encode has no record.
		locations = slices.DeleteFunc(locations, func(s bef.Span) bool { return s.Len() == 0 })
		records := map[bef.SectionID][]bef.Span{bef.SectionFunctions: bodies, bef.SectionLocations: locations}
		for id, spans := range records {
			if f.Section(id) == nil && len(spans) == 0 {
				continue
			}
			at := f.Section(id).Payload.Start
			for _, span := range append(spans, bef.Span{Start: f.Section(id).Payload.End}) {
				if span.Start != at {
					t.Fatalf("%s: in %s a record starts at %d, want %d", path, id, span.Start, at)
				}
				at = span.End
			}
		}
		for i := range f.Attributes {
			end := f.Section(bef.SectionAttributes).Payload.End
			if i+1 < len(f.Attributes) {
				end = f.Attributes[i+1].Span.Start
			}
			if gap := f.Data[f.Attributes[i].Span.End:end]; len(bytes.Trim(gap, "\xcc")) > 0 {
				t.Errorf("%s: % x follows attribute %d", path, gap, i)
			}
		}
	}
}
