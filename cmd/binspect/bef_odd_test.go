package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
	"github.com/binspect/binspect/internal/testenv"
)

func befListing(t *testing.T, s *beftest.Sections) string {
	t.Helper()
	o := runWith(s.Bytes(), "bef", "dis", "-")
	if o.code != exitDone {
		t.Fatalf("exit code %d: %s", o.code, o.stderr)
	}
	return string(o.stdout)
}

func TestBEFStoredTextStaysInItsPlace(t *testing.T) {
	const text = `i32) { "d.smuggled"() : () -> () } //`
	typed := beftest.Split(testenv.Read(t, testenv.Sample(t, "bef/tiny.bef")))
	typed[bef.SectionTypes] = beftest.VBR(nil, 1, len(typed[bef.SectionStrings]))
	typed[bef.SectionStrings] = append(typed[bef.SectionStrings], text+"\x00"...)
	unit := bef.Value{Type: bef.TypeUnit, Bytes: append(beftest.VBR(nil, 0, 1, 1, 1, len(text)), "mf"+text+"\x00"...)}

	listings := []string{befListing(t, typed), befListing(t, beftest.Holding(unit).Sections())}
	for _, listing := range listings {
		if strings.Contains(listing, text) || !strings.Contains(listing, "smuggled") {
			t.Errorf("the text is not quoted:\n%s", listing)
		}
	}
	mlirOpt(t, listings)
}

func TestBEFRepeatedAttributeNameIsListedOnce(t *testing.T) {
	p := beftest.Holding(beftest.Scalar(bef.I32, 1), beftest.Scalar(bef.I32, 2))
	p.Functions[0].Kernels = []beftest.Kernel{{Value: []int{0, 1}}}
	if listing := befListing(t, p.Sections()); !strings.Contains(listing, "{value = 1 : i32, attr1 = 2 : i32}") {
		t.Error(listing)
	}
}

func TestBEFBooleansOfHighRankDoNotSwell(t *testing.T) {
	const n, rank, prefix = 1001, 200, 20 + 8*200
	tensor := beftest.Words([]byte{8, byte(bef.I1), prefix & 0xFF, prefix >> 8}, prefix+n, prefix, n, rank, n, 0)
	tensor = append(tensor, bytes.Repeat(beftest.Words(nil, 1, 0), rank-1)...)
	var elements []string
	for i := range n {
		tensor = append(tensor, byte(1-min(i%7, 1)))
		elements = append(elements, strings.Repeat("[", rank-1)+fmt.Sprint(i%7 == 0)+strings.Repeat("]", rank-1))
	}
	listing := befListing(t, beftest.Holding(bef.Value{Type: bef.TypeDense, Bytes: tensor}).Sections())
	if len(listing) > len(tensor) {
		t.Fatalf("%d bytes for a tensor of %d", len(listing), len(tensor))
	}
	spelled := strings.Split(listing, `"0x`)
	_, rest, _ := strings.Cut(spelled[1], `"`)
	printed := mlirOpt(t, []string{listing, spelled[0] + "[" + strings.Join(elements, ",") + "]" + rest})
	if strings.TrimSpace(printed[0]) != strings.TrimSpace(printed[1]) {
		t.Errorf("MLIR reads the bits as\n%s\nand the booleans as\n%s", printed[0], printed[1])
	}
}

func TestBEFTruncatedFileIsNotCalledStripped(t *testing.T) {
	tiny := testenv.Sample(t, "bef/tiny.bef")
	for _, args := range [][]string{{"bef", "dis", "-"}, {"info", "-"}, {"info", "-", tiny}} {
		o := runWith(testenv.Read(t, tiny)[:150], args...)
		if o.code != exitFailed || bytes.Contains(o.stdout, []byte("stripped")) {
			t.Errorf("%v: exit code %d\n%s", args, o.code, o.stdout)
		}
	}
}

func TestBEFDumpBreaksValuesForTheTerminalsWidth(t *testing.T) {
	const word, kernels, words = "abcdefghijkl", 400, 12 // more lines than one block holds
	data := sharing(kernels, beftest.Aggregate(slices.Repeat([]bef.Value{beftest.String(word)}, words)...))
	for columns, want := range map[string]int{"100": 3, "80": 2} {
		t.Setenv("COLUMNS", columns)
		out, most := string(runWith(data, "bef", "dump", "--full", "--format", "table", "-").stdout), 0
		for line := range strings.Lines(out) {
			most = max(most, strings.Count(line, word))
		}
		if n := strings.Count(out, word); most != want || n != kernels*words {
			t.Errorf("%s columns: %d words, up to %d on a line\n%.3000s", columns, n, most, out)
		}
	}
}

func TestBEFOnlyAnAsyncFunctionIsCalledARegion(t *testing.T) {
	for kind, want := range map[bef.FunctionKind]string{
		bef.Async: "(region)", bef.Native: "(no name)", bef.Sync: "(no name)",
	} {
		s := beftest.Program{Functions: []beftest.Function{{}}}.Sections().Strip()
		s[bef.SectionFunctionIndex][1] = byte(kind)
		if o := runWith(s.Bytes(), "bef", "functions", "-"); !bytes.Contains(o.stdout, []byte(want)) {
			t.Errorf("%s:\n%s%s", kind, o.stdout, o.stderr)
		}
	}
}
