package main

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

func TestBEFDumpMarksFaultsInPlace(t *testing.T) {
	for _, test := range []struct {
		name   string
		offset int // in tiny.bef
		value  byte
		code   exitCode
		want   string
	}{
		{"user count", 0x3b, 7, exitDone, `(?ms)^r1 ✗ .*^✗ user-count at 0x3b: `},
		{"operand", 0xc4, 9, exitDone, `(?ms)^k2 ✗ .*d.mix\(r0, r9, r0\).*^✗ register-range at 0xc4: `},
		{"result", 0x47, 9, exitDone, `(?m)^✗ \S+ at 0x47: .*register 9`},
		{"kernel offset", 0x41, 0x35, exitFailed,
			`(?ms)does not load.*^k1 ✗ .*unreadable record.*^k2 .*d.mix.*^✗ kernel-alignment at 0x41: `},
	} {
		data := testenv.Read(t, testenv.Sample(t, "bef/tiny.bef"))
		data[test.offset] = test.value
		o := runWith(data, "bef", "dump", "-")
		if o.code != test.code || !regexp.MustCompile(test.want).Match(o.stdout) {
			t.Errorf("%s: exit code %d\n%s%s", test.name, o.code, o.stdout, o.stderr)
		}
	}
}

func TestBEFTruncatedFileShowsWhatItHeld(t *testing.T) {
	o := runWith(testenv.Read(t, testenv.Sample(t, "bef/tiny.bef"))[:0xb0], "bef", "dump", "-")
	const want = "at 0xb0: the file ends inside the Functions section, after 120 of its 152 bytes"
	showsKernel := bytes.Contains(o.stdout, []byte("r1 = d.k()"))
	if o.code != exitFailed || !showsKernel || !bytes.Contains(o.stderr, []byte(want)) {
		t.Errorf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
	}
}
