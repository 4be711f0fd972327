package testenv

import (
	"os/exec"
	"strings"
	"testing"
)

// Assemble returns the SPIR-V module that spirv-as makes of some text. It may skip the test.
func Assemble(t testing.TB, text string) []byte {
	t.Helper()
	var messages strings.Builder
	cmd := exec.Command(Peer(t, "spirv-as"), "--preserve-numeric-ids", "-o", "-", "-")
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &messages
	data, err := cmd.Output()
	if err != nil {
		t.Fatalf("spirv-as: %v\n%s", err, messages.String())
	}
	return data
}
