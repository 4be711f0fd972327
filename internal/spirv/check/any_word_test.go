package check_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check"
	"github.com/binspect/binspect/internal/testenv"
)

// TestAgreesOnAnyWord changes one word, or drops one instruction, of valid
// modules of every stage. It allows no false alarm, and few misses. For a long run:
//
//	go test ./internal/spirv/check -run AgreesOnAnyWord -v -mutants 50000
func TestAgreesOnAnyWord(t *testing.T) {
	testenv.EachCorpus(t, func(t *testing.T, paths []string) {
		for _, env := range []string{"spv1.6", "vulkan1.3"} {
			t.Run(env, func(t *testing.T) { agreesOnAnyWord(t, paths, env) })
		}
	})
}

func agreesOnAnyWord(t *testing.T, paths []string, envName string) {
	const batchSize = 500
	validator, env := testenv.Peer(t, "spirv-val"), parseEnv(t, envName)
	var seeds []*spirv.Module
	for _, path := range paths {
		data := testenv.Read(t, path)
		m, _ := spirv.Decode(data)
		if len(data) < 8<<10 && len(check.Unchecked(m)) == 0 && len(rejections(run(data, env))) == 0 {
			seeds = append(seeds, m)
		}
	}
	r := rand.New(rand.NewPCG(*mutantSeed, 5))
	var invalid, caught, single int
	for done := 0; done < *mutantCount; done += batchSize {
		batch := make([][]byte, batchSize)
		for i := range batch {
			batch[i] = changeAnyWord(r, seeds[r.IntN(len(seeds))])
		}
		for i, complaint := range validate(t, validator, batch, "--target-env", envName) {
			all := run(batch[i], env)
			isNewValue := slices.ContainsFunc(all, func(f finding.Finding) bool {
				return strings.HasPrefix(f.Rule, "unknown-")
			})
			switch found := rejections(all); {
			case complaint == "" && len(found) > 0:
				t.Errorf("mutant %d is valid, but has %v", done+i, found)
				keep(t, done+i, batch[i])
			case complaint == "" || isNewValue && len(found) == 0:
			case len(found) == 0:
				invalid++
				t.Logf("mutant %d is missed: %s", done+i, complaint)
				keep(t, done+i, batch[i])
			default:
				invalid++
				caught++
				if len(found) == 1 {
					single++
				}
			}
		}
	}
	t.Logf("%d mutants are invalid; %d are caught, %d of those with one finding", invalid, caught, single)
	if invalid < *mutantCount/4 || 1000*caught < 998*invalid || 100*single < 90*caught {
		t.Error("a quarter must be invalid, 99.8% of those caught, and 90% of those with one finding")
	}
}

// rejections keeps the findings for which spirv-val would reject a module.
func rejections(found []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		return f.Severity != finding.Error && !f.Needs.Present
	})
}

func changeAnyWord(r *rand.Rand, m *spirv.Module) []byte {
	all := slices.Collect(m.Instructions(m.All()))
	in, words := all[r.IntN(len(all))], slices.Clone(m.Words)
	i := r.IntN(len(in.Words))
	word := &words[int(in.Pos)+i]
	switch n := r.IntN(20); {
	case n < 4:
		words = slices.Delete(words, int(in.Pos), int(in.End()))
	case i == 0:
		*word = *word&^0xffff | uint32(all[r.IntN(len(all))].Op())
	case n < 13:
		*word = 1 + r.Uint32N(m.Bound-1)
	case n < 16:
		*word += 2*r.Uint32N(2) - 1
	case n < 18:
		*word = r.Uint32N(12)
	default:
		*word ^= 1 << r.IntN(12)
	}
	return encode(words)
}
