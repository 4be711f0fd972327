package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/binspect/binspect/internal/testenv"
)

func befCorpus(t *testing.T) []string { return testenv.Samples(t, "bef/*.bef") }

// mlirOpt passes several programs through one run of mlir-opt, which fails the
// test if it has anything to say about one.
func mlirOpt(t *testing.T, programs []string, flags ...string) []string {
	t.Helper()
	const marker = "// -----\n"
	flags = append(flags, "--allow-unregistered-dialect", "--split-input-file")
	cmd := exec.Command(testenv.Peer(t, "mlir-opt-19"), flags...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(programs, "\n"+marker)), &stderr
	out, err := cmd.Output()
	printed := strings.Split(string(out), marker)
	if err != nil || stderr.Len() > 0 || len(printed) != len(programs) {
		t.Fatalf("mlir-opt gave %d of %d programs (error: %v)\n%.2000s", len(printed), len(programs), err, &stderr)
	}
	return printed
}

// asMLIRPrints returns how MLIR itself spells each of some attribute values.
func asMLIRPrints(t *testing.T, values []string, flags ...string) []string {
	t.Helper()
	const before, after = `"test.op"() {value = `, "} : () -> ()\n"
	program := before + strings.Join(values, after+before) + after
	var printed []string
	for line := range strings.Lines(mlirOpt(t, []string{program}, flags...)[0]) {
		if _, value, ok := strings.Cut(line, before); ok {
			printed = append(printed, strings.TrimSuffix(value, after))
		}
	}
	if len(printed) != len(values) {
		t.Fatalf("mlir-opt printed %d of %d values", len(printed), len(values))
	}
	return printed
}

func parseJSON[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// eachLeaf visits every leaf of want with what got has in the same place.
func eachLeaf(t *testing.T, place string, want, got any, visit func(place string, want, got any)) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			eachLeaf(t, place+"."+key, value, object[key], visit)
		}
	case []any:
		list, ok := got.([]any)
		if !ok || len(list) != len(want) {
			t.Errorf("%s is %v, want a list of %d", place, got, len(want))
			return
		}
		for i := range want {
			eachLeaf(t, place+"["+strconv.Itoa(i)+"]", want[i], list[i], visit)
		}
	default:
		visit(place, want, got)
	}
}

// compareWithTFRT visits the facts that TFRT's reader finds in the corpus.
func compareWithTFRT(t *testing.T, visit func(place string, want, got any)) {
	for _, path := range befCorpus(t) {
		want := parseJSON[any](t, testenv.Read(t, strings.TrimSuffix(path, ".bef")+".json"))
		got := parseJSON[any](t, mustRun(t, "bef", "dump", "--full", "--json", path))
		eachLeaf(t, filepath.Base(path), want, got, visit)
	}
}

func TestBEFDumpAgreesWithTFRT(t *testing.T) {
	compareWithTFRT(t, func(place string, want, got any) {
		if want != got && !strings.HasSuffix(place, ".text") {
			t.Errorf("%s is %v, want %v", place, got, want)
		}
	})
}

func TestBEFValuesAgreeWithTFRT(t *testing.T) {
	var places, wanted, found []string
	compareWithTFRT(t, func(place string, want, got any) {
		if strings.HasSuffix(place, ".text") {
			places = append(places, place)
			wanted, found = append(wanted, fmt.Sprint(want)), append(found, fmt.Sprint(got))
		}
	})
	wanted, found = asMLIRPrints(t, wanted), asMLIRPrints(t, found)
	for i, place := range places {
		if found[i] != wanted[i] {
			t.Errorf("%s is %s, want %s", place, found[i], wanted[i])
		}
	}
	t.Logf("%d values", len(places))
}

type dumpedAttribute struct{ Text, Bytes, Guess string }

// dumpedAttributes returns the attributes of all kernels of a file.
func dumpedAttributes(t *testing.T, data []byte) (all []dumpedAttribute) {
	t.Helper()
	o := runWith(data, "bef", "dump", "--full", "--json", "-")
	if o.code != exitDone {
		t.Fatalf("%s", o.stderr)
	}
	type kernel struct{ Attributes []dumpedAttribute }
	for _, fn := range parseJSON[struct{ Functions []struct{ Kernels []kernel } }](t, o.stdout).Functions {
		for _, k := range fn.Kernels {
			all = append(all, k.Attributes...)
		}
	}
	return all
}

func TestBEFStrippedValuesAreExactOrMarked(t *testing.T) {
	exact := 0
	for _, path := range testenv.Samples(t, "bef/*.stripped.bef") {
		twin := testenv.Read(t, strings.Replace(path, ".stripped.bef", ".bef", 1))
		want := dumpedAttributes(t, twin)
		for i, got := range dumpedAttributes(t, testenv.Read(t, path)) {
			switch {
			case got.Text != "":
				exact++
				if got.Text != want[i].Text {
					t.Errorf("%s: got %+v, want %+v", path, got, want[i])
				}
			case got.Bytes == "" || got.Guess == "":
				t.Errorf("%s: %s has no bytes or no guess: %+v", path, want[i].Text, got)
			}
		}
		type listing struct {
			Attributes []struct {
				Type, Text string
				Known      bool
			}
		}
		stripped := parseJSON[listing](t, mustRun(t, "bef", "attrs", "--json", path)).Attributes
		for i, a := range parseJSON[listing](t, runWith(twin, "bef", "attrs", "--json", "-").stdout).Attributes {
			isRanked := a.Type == "shape" && !strings.Contains(a.Text, "*")
			redundant := strings.HasPrefix(a.Type, "tensor") || a.Type == "aggregate" || a.Type == "unit" || isRanked
			a.Known = stripped[i].Known
			if (redundant || a.Known) != (stripped[i] == a) {
				t.Errorf("%s: %+v became %+v", path, a, stripped[i])
			}
		}
	}
	t.Logf("%d uses recovered exactly", exact)
}

func TestBEFListingsParse(t *testing.T) {
	var listings []string
	for _, path := range befCorpus(t) {
		listings = append(listings, string(mustRun(t, "bef", "dis", path)))
		listings = append(listings, string(mustRun(t, "bef", "dis", "--no-locations", path)))
	}
	mlirOpt(t, listings)
}

func TestBEFListingsAgreeWithTFRT(t *testing.T) {
	paths := testenv.Samples(t, "bef/*.generic.mlir")
	var ours, theirs []string
	for _, path := range paths {
		ours = append(ours, string(mustRun(t, "bef", "dis", strings.TrimSuffix(path, ".generic.mlir")+".bef")))
		theirs = append(theirs, string(testenv.Read(t, path)))
	}
	// MLIR keeps the properties of an operation that it does not know apart from
	// its attributes, and TFRT calls every reference to a function "callee".
	properties := regexp.MustCompile(`(?m)^(\s*(?:%\S+ = )?"(?:tfrt|corert)[^"]*"\([^)]*\)) <(\{.*\})>( \{.*\})? :`)
	for i, path := range paths {
		theirs[i] = properties.ReplaceAllStringFunc(theirs[i], func(op string) string {
			m := properties.FindStringSubmatch(op)
			return m[1] + " " + strings.Replace(m[2]+m[3], "} {", ", ", -min(len(m[3]), 1)) + " :"
		})
		ours[i] = strings.ReplaceAll(ours[i], "fn0 = @", "callee = @")
		if strings.HasSuffix(path, "compiled_nested.generic.mlir") {
			theirs[i] = withOuterModule(t, theirs[i])
		}
	}
	ours, theirs = mlirOpt(t, ours), mlirOpt(t, theirs)
	for i, path := range paths {
		if diff := cmp.Diff(theirs[i], ours[i]); diff != "" {
			t.Errorf("%s (-TFRT +ours):\n%s", path, diff)
		}
	}
	t.Logf("%d listings", len(paths))
}

// withOuterModule mends TFRT's listing of compiled_nested, which starts with
// the modules @inner and @bits, to have @bits and then @inner inside @outer.
func withOuterModule(t *testing.T, listing string) string {
	modules := regexp.MustCompile(`(?ms)^  "builtin.module".*?^  \}\) [^\n]*\n`).FindAllString(listing, -1)
	if len(modules) != 2 {
		t.Fatalf("found %d modules in compiled_nested", len(modules))
	}
	inner, bits := modules[0], modules[1]
	return strings.Replace(listing, inner+bits, bits+"module @outer attributes {tfrt.compiled} {\n"+inner+"}\n", 1)
}
