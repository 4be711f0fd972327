// Package sarif writes findings in the format that code scanning reads.
package sarif

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/escape"
	"github.com/binspect/binspect/internal/render/jsonl"
)

// Log gathers the findings of a run as a SARIF 2.1.0 log:
// https://docs.oasis-open.org/sarif/sarif/v2.1.0/sarif-v2.1.0.html
type Log struct {
	results  []sarifResult
	failures []sarifNotification
	used     map[string]bool
}

// Add adds the findings of a file, or of the named array in it.
func (s *Log) Add(file, module string, r *finding.Report) {
	if s.used == nil {
		s.used = map[string]bool{}
	}
	for _, f := range r.Findings.Slice() {
		s.used[f.Rule] = true
		place := sarifLocation{Physical: physical(file, sarifRegion{ByteOffset: doc.Some(f.Offset)})}
		if module != "" {
			place.Logical = append(place.Logical, sarifLogical{module, "module"})
		}
		if f.Function.Present {
			name := f.FunctionName.Value + " " + r.Sigil() + strconv.Itoa(int(f.Function.Value))
			place.Logical = append(place.Logical, sarifLogical{strings.TrimSpace(name), "function"})
		}
		result := sarifResult{
			f.Rule, f.Severity, message(append([]string{f.Message}, f.Notes...)...), []sarifLocation{place}, nil,
		}
		if source := f.Source.Value; source.Line > 0 && source.File != "" {
			result.Related = []sarifLocation{{Physical: physical(source.File, sarifRegion{StartLine: source.Line})}}
		}
		s.results = append(s.results, result)
	}
}

// Fail records that a file could not be checked.
func (s *Log) Fail(file string, err error) {
	place := sarifLocation{Physical: physical(file, sarifRegion{})}
	s.failures = append(s.failures, sarifNotification{finding.Error, message(err.Error()), []sarifLocation{place}})
}

// Write writes the log. It describes those of the rules that were broken.
func (s *Log) Write(w io.Writer, version string, rules []finding.ListedRule) error {
	driver := sarifDriver{Name: "binspect", Version: version}
	for _, r := range rules {
		described := slices.ContainsFunc(driver.Rules, func(known sarifRule) bool { return known.ID == r.Name })
		if s.used[r.Name] && !described {
			driver.Rules = append(driver.Rules, sarifRule{
				r.Name, sarifText{r.Summary}, sarifText{r.Explanation}, sarifText{r.Explanation},
				sarifConfiguration{r.Severity},
			})
		}
	}
	return jsonl.Write(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{{
		sarifTool{driver}, []sarifInvocation{{len(s.failures) == 0, s.failures}}, s.results,
	}}})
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

func physical(path string, region sarifRegion) sarifPhysical {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return sarifPhysical{sarifArtifact{uri.String()}, region}
}

// The parts of a log, named as in the standard.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID            string             `json:"id"`
		Short         sarifText          `json:"shortDescription"`
		Full          sarifText          `json:"fullDescription"`
		Help          sarifText          `json:"help"`
		Configuration sarifConfiguration `json:"defaultConfiguration"`
	}
	sarifConfiguration struct {
		Level finding.Severity `json:"level"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitzero"`
	}
	sarifNotification struct {
		Level     finding.Severity `json:"level"`
		Message   sarifText        `json:"message"`
		Locations []sarifLocation  `json:"locations"`
	}
	sarifResult struct {
		RuleID    string           `json:"ruleId"`
		Level     finding.Severity `json:"level"`
		Message   sarifText        `json:"message"`
		Locations []sarifLocation  `json:"locations"`
		Related   []sarifLocation  `json:"relatedLocations,omitzero"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical sarifPhysical  `json:"physicalLocation"`
		Logical  []sarifLogical `json:"logicalLocations,omitzero"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region,omitzero"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		ByteOffset doc.Maybe[int] `json:"byteOffset,omitzero"`
		StartLine  int            `json:"startLine,omitzero"`
	}
	sarifLogical struct {
		Name string `json:"name"`
		Kind string `json:"kind"`
	}
)
