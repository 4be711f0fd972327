package bef_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/beftest"
)

func nestedAggregate(depth int) *beftest.Sections {
	v := beftest.String("core")
	for range depth {
		v = beftest.Aggregate(v)
	}
	return beftest.Holding(v).Sections()
}

func nestedLocation(depth int) *beftest.Sections {
	p := beftest.Holding(beftest.String(""))
	p.Location = append(bytes.Repeat([]byte{byte(bef.LocationName), 0}, depth-1), byte(bef.LocationUnknown))
	return p.Sections()
}

func TestNestingUpToTheLimits(t *testing.T) {
	for _, s := range []*beftest.Sections{
		nestedAggregate(bef.MaxAggregateDepth), nestedAggregate(bef.MaxAggregateDepth).Strip(),
		nestedLocation(bef.MaxLocationDepth),
	} {
		if f, _ := bef.Decode(s.Bytes()); len(f.Faults) > 0 {
			t.Error(f.Faults)
		}
	}
}

func TestRefusals(t *testing.T) {
	// The offsets of the two elements are at 12 and 16.
	pair := func(at, element int) *beftest.Sections {
		v := beftest.Aggregate(beftest.String("a"), beftest.String("b"))
		beftest.Words(v.Bytes[:at], element)
		return beftest.Holding(v).Sections()
	}
	wide := []beftest.Function{{Name: "main", Kernels: make([]beftest.Kernel, 5000)}}
	sharedBody := beftest.Program{Functions: wide}.Sections().Strip()
	sharedBody[bef.SectionFunctionIndex] = append(beftest.VBR(nil, 100), make([]byte, 5*100)...)
	fused := slices.Concat(beftest.VBR(nil, int(bef.LocationFused), 50_000), make([]byte, 50_000))

	for name, test := range map[string]struct {
		file    *beftest.Sections
		kind    bef.FaultKind
		message string
	}{
		"deep aggregate": {
			nestedAggregate(bef.MaxAggregateDepth + 1), bef.FaultLimit, "deeper than the limit of 256",
		},
		"deep stripped aggregate": {
			nestedAggregate(bef.MaxAggregateDepth + 1).Strip(), bef.FaultLimit, "deeper than the limit of 256",
		},
		"deep location": {
			nestedLocation(bef.MaxLocationDepth + 1), bef.FaultLimit, "deeper than the limit of 2048",
		},
		"aggregate in itself": {pair(12, 0), bef.FaultSharing, "element 0 of an aggregate is at 0"},
		"stripped, in itself": {pair(12, 0).Strip(), bef.FaultSharing, "element 0 of an aggregate is at 0"},
		"shared element":      {pair(16, 24), bef.FaultSharing, "element 1 of an aggregate is at 24"},
		"shared body":         {sharedBody, bef.FaultSharing, "bodies and kernel records overlap"},
		"shared location": {
			beftest.Program{Functions: wide, Location: fused}.Sections(), bef.FaultSharing, "locations are shared",
		},
		"shared name": {
			beftest.Program{Functions: wide, Kernel: strings.Repeat("k", 1<<16)}.Sections(), bef.FaultSharing,
			"long names",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if _, fault := onlyFault(t,
				test.file.Bytes()); fault.Kind != test.kind || !fault.Damage || !strings.Contains(fault.Cause,
				test.message) {
				t.Errorf("got %+v", *fault)
			}
		})
	}
}
