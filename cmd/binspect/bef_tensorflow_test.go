package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/x448/float16"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
	"github.com/binspect/binspect/internal/testenv"
)

// modelAnswers is a NAME.nodes.json.
type modelAnswers struct {
	Nodes []struct {
		Function int
		Name     *string
		Op       string
	}
	Tensors []modelTensor
}

type modelTensor struct {
	Name, DType, SHA256 string
	Shape               []int64
}

func eachModel(t *testing.T, test func(path string, want modelAnswers)) {
	for _, path := range testenv.Samples(t, "tensorflow/*.bef") {
		stem := strings.TrimSuffix(strings.TrimSuffix(path, ".bef"), ".stripped")
		test(path, parseJSON[modelAnswers](t, testenv.Read(t, stem+".nodes.json")))
	}
}

func TestBEFNodesAreThoseOfTheModels(t *testing.T) {
	eachModel(t, func(path string, want modelAnswers) {
		got := parseJSON[modelAnswers](t, mustRun(t, "bef", "nodes", "--json", path))
		if diff := cmp.Diff(want.Nodes, got.Nodes); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	})
}

func TestBEFTensorsAreThoseOfTheModels(t *testing.T) {
	type listing struct {
		Attributes []struct {
			Offset int
			Tensor modelTensor
			Users  []struct{ Node string }
		}
		Extracted []struct {
			Offset int
			Path   string
		}
	}
	eachModel(t, func(path string, want modelAnswers) {
		if len(want.Tensors) == 0 {
			return
		}
		found := parseJSON[listing](t, mustRun(t, "bef", "attrs", "--json", "--extract", t.TempDir(), path))
		paths := map[int]string{}
		for _, e := range found.Extracted {
			paths[e.Offset] = e.Path
		}
		var got []modelTensor
		for _, a := range found.Attributes {
			tensor := a.Tensor
			if tensor.DType == "" {
				continue
			}
			tensor.Name = a.Users[0].Node
			if tensor.DType != "DT_STRING" && tensor.DType != "DT_VARIANT" {
				data := storedData(testenv.Read(t, paths[a.Offset]), tensor.DType)
				tensor.SHA256 = fmt.Sprintf("%x", sha256.Sum256(data))
			}
			got = append(got, tensor)
		}
		if diff := cmp.Diff(want.Tensors, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	})
}

// storedData returns the data of a .npy file, at the width of a TensorFlow dtype.
func storedData(npy []byte, dtype string) []byte {
	data := npy[bytes.IndexByte(npy, '\n')+1:]
	var narrow []byte
	for at := 0; at+4 <= len(data); at += 4 {
		switch dtype {
		case "DT_BFLOAT16":
			narrow = append(narrow, data[at+2:at+4]...)
		case "DT_FLOAT8_E5M2":
			half := float16.Fromfloat32(math.Float32frombits(binary.LittleEndian.Uint32(data[at:])))
			narrow = append(narrow, byte(half.Bits()>>8))
		default:
			return data
		}
	}
	if narrow == nil {
		return data
	}
	return narrow
}

func TestBEFStrippedModelsListLikeTheirTwins(t *testing.T) {
	var listings []string
	for _, path := range testenv.Samples(t, "tensorflow/*.stripped.bef") {
		listing := string(mustRun(t, "bef", "dis", path))
		listings = append(listings, listing)
		if strings.Contains(path, "odd_attributes") {
			continue
		}
		twin := strings.Replace(path, ".stripped", "", 1)
		for _, madeUp := range []string{" = #bef.guess", "{attr0", "fn0 ="} {
			if strings.Contains(listing, madeUp) {
				t.Errorf("%s is listed with %s", path, madeUp)
			}
		}
		want, got := mustRun(t, "bef", "nodes", twin), mustRun(t, "bef", "nodes", path)
		if diff := cmp.Diff(string(want), string(got)); diff != "" {
			t.Errorf("%s (-twin +stripped):\n%s", path, diff)
		}
	}
	mlirOpt(t, listings)
}

func holdingProtos(protos ...string) []byte {
	var values []bef.Value
	for _, proto := range protos {
		values = append(values, beftest.String(proto))
	}
	program := beftest.Holding(values...)
	program.Kernel = "tfrt_fallback_async.const_tensor_proto"
	return program.Sections().Strip().Bytes()
}

func wantOutcome(t *testing.T, o outcome, code exitCode, text string) {
	t.Helper()
	if all := string(o.stdout) + string(o.stderr); o.code != code || !strings.Contains(all, text) {
		t.Errorf("want exit code %d and %q, got %d and\n%s", code, text, o.code, all)
	}
}

func TestBEFInvalidProtoIsAFindingAndStillShows(t *testing.T) {
	data := holdingProtos("\x08\x01\x22\x09abc")
	wantOutcome(t, runWith(data, "check", "-"), exitNo, "field 4 runs past the end of its message")
	for _, view := range []string{"attrs", "dump", "nodes"} {
		wantOutcome(t, runWith(data, "bef", view, "-"), exitDone, "08012209 616263")
	}
}

func TestBEFHugeProtoIsSummedUpAndNotExtracted(t *testing.T) {
	const shape = "\x12\x10\x12\x06\x08\x80\x80\x80\x80\x04\x12\x06\x08\x80\x80\x80\x80\x04" // 2^30 by 2^30
	const strings = "\x08\x07\x12\x04\x12\x02\x08\x03\x42\x01a\x42\x02bc"
	data := holdingProtos("\x08\x0b"+shape+"\x3a\x02\x05\x07", "\x08\x07"+shape, strings)
	for _, args := range befCommandLines(t) {
		survives(t, data, args)
	}
	wantOutcome(t, runWith(data, "check", "-"), exitDone, "no errors")
	wantOutcome(t, runWith(data, "bef", "attrs", "-"), exitDone, "min 5 max 7")
	wantOutcome(t, runWith(data, "bef", "nodes", "--full", "-"), exitDone, "[5, 7] and the last repeats")

	dir := t.TempDir()
	wantOutcome(t, runWith(data, "bef", "attrs", "--extract", dir, "-"), exitFailed,
		"tensor<1073741824x1073741824xqint8> is not extracted")
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(files) != 1 {
		t.Fatalf("extracted %v, want only the small tensor", files)
	}
	npy := testenv.Read(t, files[0])
	if !bytes.Contains(npy, []byte("'|S2'")) || !bytes.HasSuffix(npy, []byte("\na\x00bcbc")) {
		t.Errorf("got %q", npy)
	}
}

func TestBEFDiffComparesProtosByElement(t *testing.T) {
	const head = "\x08\x0b\x12\x04\x12\x02\x08\x03"
	older := filepath.Join(t.TempDir(), "old.bef")
	if err := os.WriteFile(older, holdingProtos(head+"\x22\x03\x01\x02\x02"), 0o600); err != nil {
		t.Fatal(err)
	}
	for newer, want := range map[string]string{
		head + "\x3a\x02\x01\x02": "tensor<3xqint8>: the same elements, encoded in another way",
		head + "\x3a\x02\x01\x06": "tensor<3xqint8>: 2 of 3 numbers, by up to 4, first at [1]: 2 → 6",
		"\x08\x0c\x3a\x01\x09":    "tensor<3xqint8> [1, 2, 2] → tensor<quint8> 9",
	} {
		wantOutcome(t, runWith(holdingProtos(newer), "diff", older, "-"), exitNo, want)
	}
}
