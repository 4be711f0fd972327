package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/testenv"
)

func BenchmarkBEF(b *testing.B) {
	unzipped, err := gzip.NewReader(bytes.NewReader(testenv.Read(b, testenv.Shared(b, "bef/large/kernels_100k.bef.gz"))))
	if err != nil {
		b.Fatal(err)
	}
	data, err := io.ReadAll(unzipped)
	if err != nil {
		b.Fatal(err)
	}
	path := filepath.Join(b.TempDir(), "large.bef")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		b.Fatal(err)
	}
	for _, line := range []string{"info", "bef dump", "bef dump --json", "bef dis", "bef attrs", "bef flow"} {
		b.Run(line, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if code, err := newApp(nil, io.Discard, os.Stderr).run(append(strings.Fields(line), path)); code != exitDone {
					b.Fatal(code, err)
				}
			}
		})
	}
}
