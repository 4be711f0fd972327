// Package checktest runs check on small modules that a test states as assembly,
// and holds each verdict to spirv-val's.
package checktest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/testenv"
)

// Case is a module, and what check must say of it.
type Case struct {
	Name  string
	Env   string // as for --target-env, which also sets the module's version; "" is spv1.6
	Flags string // spirv-val's, apart by spaces
	Text  string // the whole module, for spirv-as
	Rules string // those that make it invalid, in file order and apart by spaces; "" if it is valid
	Says  string // a part of the findings' messages, notes, needs or VUIDs
}

// Run checks each case in a subtest. It needs SPIRV-Tools.
func Run(t *testing.T, cases []Case) {
	t.Helper()
	as, val := testenv.Peer(t, "spirv-as"), testenv.Peer(t, "spirv-val")
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			options := Options(t, c.Env, c.Flags)
			path := filepath.Join(t.TempDir(), "case.spv")
			assemble := exec.Command(as, "--target-env", options.Env.String(), "-", "-o", path)
			assemble.Stdin = strings.NewReader(c.Text)
			if out, err := assemble.CombinedOutput(); err != nil {
				t.Fatalf("spirv-as: %v: %s", err, out)
			}
			args := append(strings.Fields(c.Flags), "--target-env", options.Env.String(), path)
			if out, err := exec.Command(val, args...).CombinedOutput(); (err == nil) != (c.Rules == "") {
				t.Errorf("the case expects %q, but spirv-val says %q", c.Rules, out)
			}
			var rules []string
			var said strings.Builder
			for _, f := range Rejections(testenv.Read(t, path), options) {
				rules = append(rules, f.Rule)
				fmt.Fprintln(&said, f.Message, f.Notes, f.Needs.Value, f.VUID.Value)
			}
			if got := strings.Join(rules, " "); got != c.Rules || !strings.Contains(said.String(), c.Says) {
				t.Errorf("got %q, want %q with %q; the findings are:\n%s", got, c.Rules, c.Says, &said)
			}
		})
	}
}

// Options parses an environment, which may be "", and spirv-val's flags.
func Options(t testing.TB, envName, flags string) target.Options {
	t.Helper()
	env, ok := target.ParseEnv(envName)
	if !ok && envName != "" {
		t.Fatalf("no environment %q", envName)
	}
	options := target.For(env)
	if err := options.Flags().Parse(strings.Fields(flags)); err != nil {
		t.Fatal(err)
	}
	return options
}

// Rejections returns the findings for which spirv-val would reject a module: the
// errors, and what needs a feature.
func Rejections(data []byte, options target.Options) (found []finding.Finding) {
	m, _ := spirv.Decode(data)
	for _, f := range check.Run(analysis.Of(m), options) {
		if f.Rule.Severity == finding.Error {
			found = append(found, f.Finding())
		}
	}
	return found
}
