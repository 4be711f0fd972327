// Package sarif writes findings in the format that code scanning reads.
package sarif

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/render/jsonl"
)

// maxResults is the most that GitHub takes in a run. It refuses a longer log whole.
const maxResults = 25_000

// Log gathers the findings of a run as a SARIF 2.1.0 log:
// https://docs.oasis-open.org/sarif/sarif/v2.1.0/sarif-v2.1.0.html
type Log struct {
	results          []sarifResult // up to maxResults of each severity
	errors, warnings int           // how many were found
	failures         []sarifNotification
	used             map[ruleOfFormat]bool
}

type ruleOfFormat struct{ name, format string }

// An Origin is the module that some findings are about.
type Origin struct {
	File   string
	Module string // the array's name, in a header that holds several
	Format string // as in [finding.ListedRule]
	Binary bool   // the file is the module byte for byte, and not gzip or text
}

// Add adds the findings of a module.
func (s *Log) Add(origin Origin, r *finding.Report) {
	if s.used == nil {
		s.used = map[ruleOfFormat]bool{}
	}
	repeats := map[string]int{}
	add := func(first, count, earlier int) {
		for i := range min(count, maxResults-earlier) {
			var f finding.Finding
			r.Findings.Fill(&f, first+i)
			s.used[ruleOfFormat{f.Rule, origin.Format}] = true
			origin := origin
			origin.File = cmp.Or(f.File, origin.File)
			result, hash := newResult(origin, &f, r.Sigil()), identity(origin, &f)
			repeats[hash]++
			result.Fingerprints.Line = hash + ":" + strconv.Itoa(repeats[hash])
			s.results = append(s.results, result)
		}
	}
	add(0, r.ErrorCount, s.errors)
	add(r.ErrorCount, r.WarningCount, s.warnings)
	s.errors += r.ErrorCount
	s.warnings += r.WarningCount
}

// newResult places a finding at its source line, or else in its module. Code
// scanning shows no result without a line, so one in a module has the first.
func newResult(origin Origin, f *finding.Finding, sigil string) sarifResult {
	place := sarifLocation{Physical: sarifPhysical{sarifArtifact{inputURI(origin.File)}, sarifRegion{StartLine: 1}}}
	if origin.Binary {
		place.Physical.Region.ByteOffset = doc.Some(f.Offset)
	}
	name := origin.File
	if origin.Module != "" {
		name += ":" + origin.Module
		place.Logical = append(place.Logical, sarifLogical{origin.Module, "module"})
	}
	if f.Function.Present {
		function := f.FunctionName.Value + " " + sigil + strconv.Itoa(int(f.Function.Value))
		place.Logical = append(place.Logical, sarifLogical{strings.TrimSpace(function), "function"})
	}
	where := fmt.Sprintf("in %s at %#x", name, f.Offset) // code scanning shows no byteOffset
	lines := append([]string{f.Message}, f.Notes...)
	if f.Needs.Present {
		lines = append(lines, "legal on a device with "+f.Needs.Value)
	}
	if f.VUID.Present {
		lines = append(lines, f.VUID.Value)
	}
	result := sarifResult{
		RuleID:     f.Rule,
		Level:      f.Severity,
		Message:    message(append(lines, where)...),
		Locations:  []sarifLocation{place},
		Properties: sarifProperties{f.Offset, f.Needs.Value, f.VUID.Value},
	}
	if source := f.Source.Value; source.Line > 0 && source.File != "" {
		line := sarifPhysical{sarifArtifact{sourceURI(source.File)}, sarifRegion{StartLine: source.Line}}
		result.Locations, result.Related = []sarifLocation{{line, place.Logical}}, result.Locations
	}
	return result
}

// identity hashes what stays the same when a module is compiled again after an
// edit. Offsets, ids and lines do not, nor do the messages that quote them.
func identity(origin Origin, f *finding.Finding) string {
	parts := []string{inputURI(origin.File), origin.Module, f.Rule, f.FunctionName.Value}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(parts, "\x00"))) // A hash does not fail.
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Fail records that a file could not be checked.
func (s *Log) Fail(file string, err error) {
	place := sarifLocation{Physical: sarifPhysical{Artifact: sarifArtifact{inputURI(file)}}}
	s.failures = append(s.failures, sarifNotification{finding.Error, message(err.Error()), []sarifLocation{place}})
}

// Caveat says how many findings the log has no room for, or is empty.
func (s *Log) Caveat() string {
	found := s.errors + s.warnings
	if found <= maxResults {
		return ""
	}
	return fmt.Sprintf("the log has %d of the %d findings, errors before warnings, "+
		"since code scanning takes no more; --json has all", maxResults, found)
}

// Write writes the log. It describes those of the rules that were broken.
func (s *Log) Write(w io.Writer, version string, rules []finding.ListedRule) error {
	invocation := sarifInvocation{len(s.failures) == 0, s.failures}
	if caveat := s.Caveat(); caveat != "" {
		notification := sarifNotification{Level: finding.Warning, Message: message(caveat)}
		invocation.Notifications = append(invocation.Notifications, notification)
	}
	driver := sarifDriver{"binspect", version, s.describe(rules)}
	return jsonl.Write(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{{
		sarifTool{driver}, []sarifInvocation{invocation}, s.kept(),
	}}})
}

// kept returns the errors, and the warnings that they leave room for.
func (s *Log) kept() []sarifResult {
	var kept []sarifResult
	room := maxResults - s.errors
	for _, result := range s.results {
		if result.Level == finding.Error {
			kept = append(kept, result)
		} else if room > 0 {
			kept = append(kept, result)
			room--
		}
	}
	return kept
}

// describe gives each name one entry, as code scanning knows a rule by its name
// alone. If both formats broke a rule of that name, the entry has both texts.
func (s *Log) describe(rules []finding.ListedRule) []sarifRule {
	var described []sarifRule
	for _, r := range rules {
		if !s.used[ruleOfFormat{r.Name, r.AppliesTo}] {
			continue
		}
		i := slices.IndexFunc(described, func(known sarifRule) bool { return known.ID == r.Name })
		switch {
		case i < 0:
			text := sarifText{r.Explanation}
			described = append(described,
				sarifRule{r.Name, sarifText{r.Summary}, text, text, sarifConfiguration{r.Severity}})
		case described[i].Full.Text != r.Explanation:
			both := &described[i]
			label := "For " + r.AppliesTo + " files: "
			both.Short.Text += " " + label + r.Summary
			both.Full.Text += "\n\n" + label + r.Explanation
			both.Help = both.Full
		}
	}
	return described
}

// message defuses the brackets and braces that SARIF reads as links and
// placeholders, so that a name from a file cannot make one.
func message(lines ...string) sarifText {
	marks := strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")
	for i, line := range lines {
		lines[i] = marks.Replace(escape.String(line))
	}
	return sarifText{strings.Join(lines, "\n")}
}
