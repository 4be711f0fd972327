package run

import (
	"maps"
	"reflect"
	"strings"

	"github.com/binspect/binspect/internal/input"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/render/jsonl"
)

// schemaVersion would change only if a key were removed or retyped.
const schemaVersion = 1

// opening is the keys that come before a report's own.
type opening struct {
	Schema int                     `json:"schema" doc:"The version of the JSON layout. Keys are only ever added to it."`
	File   string                  `json:"file" doc:"The path of the input, or - for standard input."`
	Format doc.Maybe[input.Format] `json:"format" doc:"bef or spirv, or null if the input is neither."`
	Module string                  `json:"module,omitzero" doc:"The array's name, in a C header that holds several."`
	Form   string                  `json:"form,omitzero" doc:"The saved form that was undone first, as in gzip. Offsets count the bytes that it stands for."`
}

// closing is the keys that come after a report's own.
type closing struct {
	Over  []overrun `json:"over_limit,omitzero" doc:"The rows that are over a limit of --max or --max-growth."`
	Notes []string  `json:"notes,omitzero" doc:"Oddities of the input that did not stop the job."`
	Error failure   `json:"error,omitzero" doc:"Why the job was not finished. The other keys hold what was decoded."`
}

func (r *Result) opening() opening {
	return opening{schemaVersion, r.File, doc.NonZero(r.Format), r.Module, r.Form}
}

func (r *Result) closing() closing {
	c := closing{Over: r.overruns, Notes: r.Notes}
	if failures := failuresOf(r.Err); len(failures) > 0 {
		messages := make([]string, len(failures))
		for i, f := range failures {
			messages[i] = f.Message
		}
		c.Error = failure{strings.Join(messages, "; "), failures[0].Offset}
	}
	return c
}

// Schema describes a line of JSON output, which has the keys of one of some
// types of report, or else an error.
func Schema(describer *jsonl.Describer, reports []doc.Report) *jsonl.Schema {
	schema := describer.Object(reflect.TypeFor[opening](), reflect.TypeFor[closing]())
	for _, report := range reports {
		own := describer.Object(reflect.TypeOf(report))
		if len(reports) == 1 {
			maps.Copy(schema.Properties, own.Properties)
			own = &jsonl.Schema{Required: own.Required}
		}
		schema.AnyOf = append(schema.AnyOf, own)
	}
	schema.AnyOf = append(schema.AnyOf, &jsonl.Schema{Required: []string{"error"}})
	return schema
}
