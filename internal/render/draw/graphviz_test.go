package draw

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/binspect/binspect/internal/testenv"
)

func TestTimeLimitHoldsForAWrapperScript(t *testing.T) {
	shell := testenv.Peer(t, "sh")
	t.Chdir(t.TempDir())
	wrapper := "#!" + shell + "\n(sleep 20; touch finished)\nexit\n"
	if err := os.WriteFile("dot", []byte(wrapper), 0o777); err != nil {
		t.Fatal(err)
	}
	_, err := runDot("./dot", nil, 200*time.Millisecond)
	if err == nil || !strings.Contains(err.Error(), "has not laid out") {
		t.Errorf("got error %v", err)
	}
	if _, err := os.Stat("finished"); err == nil {
		t.Error("the script's child was waited for")
	}
}
