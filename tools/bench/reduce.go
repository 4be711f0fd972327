//go:build linux

package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/binspect/binspect/internal/child"
	"github.com/binspect/binspect/internal/spirv"
)

var (
	largestShader = flag.Int64("reduce-kb", 30, "the size of the largest shader to reduce")
	peerLimit     = flag.Duration("reduce-limit", 70*time.Second, "the time that spirv-reduce has for each shader")
)

const (
	smallestShader = 10 // KB
	shaderCount    = 20
	opcodesToKeep  = 3
	// opcodeTest, as its first argument, makes this program the test of both reducers.
	opcodeTest = "has-opcodes"
)

// A reduction is what a reducer made of one shader, or the sum of several.
type reduction struct {
	size, runs int64
	time       time.Duration
}

func (r *reduction) add(other reduction) {
	r.size, r.runs, r.time = r.size+other.size, r.runs+other.runs, r.time+other.time
}

func (b *bench) reduce() {
	var ours, theirs reduction
	valid, finished := 0, 0
	for i, path := range shadersToReduce() {
		keep := opcodesIn(path)
		rand.New(rand.NewPCG(uint64(i), 0)).Shuffle(len(keep), func(a, b int) { keep[a], keep[b] = keep[b], keep[a] })
		keep = keep[:opcodesToKeep]
		our, isValid, err := reduceWith(time.Hour, path, keep, "binspect", "spirv", "reduce")
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
		if isValid {
			valid++
		}
		their, _, err := reduceWith(*peerLimit, path, keep, "spirv-reduce")
		log.Printf("%s %v: %+v, valid: %t; spirv-reduce: %+v, error: %v", path, keep, our, isValid, their, err)
		if err == nil {
			finished++
			ours.add(our)
			theirs.add(their)
		}
	}
	header("Shaders", "Valid results", "Peer finished", "Bytes left", "Peer's", "Test runs", "Peer's", "Time", "Peer's")
	row(fmt.Sprintf("%d of %d to %d KB", shaderCount, smallestShader, *largestShader),
		b.target(fmt.Sprint(valid), valid == shaderCount), b.target(fmt.Sprint(finished), finished > 0),
		b.target(fmt.Sprint(ours.size), ours.size <= theirs.size), fmt.Sprint(theirs.size),
		b.target(fmt.Sprint(ours.runs), 2*ours.runs <= theirs.runs), fmt.Sprint(theirs.runs),
		fmt.Sprintf("%.1f s", ours.time.Seconds()), fmt.Sprintf("%.1f s", theirs.time.Seconds()))
}

// shadersToReduce picks at even steps through the names, and so from many families.
func shadersToReduce() []string {
	all := slices.DeleteFunc(must(filepath.Glob("llama/*.spv")), func(path string) bool {
		size := must(os.Stat(path)).Size()
		return size < 1000*smallestShader || size > 1000**largestShader
	})
	picked := make([]string, shaderCount)
	for i := range picked {
		picked[i] = must(filepath.Abs(all[i*len(all)/shaderCount]))
	}
	return picked
}

// reduceWith runs a reducer in a scratch directory, and has spirv-val judge its result.
func reduceWith(limit time.Duration, path string, keep []string, reducer ...string) (reduction, bool, error) {
	dir := must(os.MkdirTemp("", "reduce"))
	defer func() { _ = os.RemoveAll(dir) }() // The figures stand without that.
	result, tally := filepath.Join(dir, "result.spv"), filepath.Join(dir, "tally")
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	args := slices.Concat(reducer[1:], []string{path, "-o", result, "--", must(os.Executable()), opcodeTest, tally}, keep)
	cmd := exec.CommandContext(ctx, reducer[0], args...)
	cmd.Dir = dir
	start := time.Now()
	if err := child.Run(cmd); err != nil {
		return reduction{}, false, err
	}
	r := reduction{must(os.Stat(result)).Size(), must(os.Stat(tally)).Size(), time.Since(start)}
	return r, exec.Command("spirv-val", result).Run() == nil, nil
}

// hasOpcodes is the test. Its arguments are a file to which each run adds a byte,
// the opcodes that must be in some function, and the module.
func hasOpcodes(args []string) (exitCode int) {
	tally := must(os.OpenFile(args[0], os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666))
	must(tally.WriteString("."))
	present := opcodesIn(args[len(args)-1])
	for _, op := range args[1 : len(args)-1] {
		if !slices.Contains(present, op) {
			return 1
		}
	}
	return 0
}

// opcodesIn returns the opcodes of a module's functions, sorted and each once.
func opcodesIn(path string) []string {
	m := must(spirv.Decode(must(os.ReadFile(path))))
	var names []string
	for in := range m.Instructions(spirv.Span{Start: m.Preamble().End, End: m.All().End}) {
		names = append(names, in.Op().String())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
