// Command releasedocs gathers the documents of a release in a directory: the
// README, all that its links lead to, and the licenses of the linked code.
// It runs in the root of the checkout.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./tools/releasedocs DIR")
	}
	if err := gather(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func gather(dir string) error {
	return errors.Join(copyManual(dir), copyLicenses(filepath.Join(dir, "licenses")))
}

// localLink matches a Markdown link to a file, which has no scheme.
var localLink = regexp.MustCompile(`\]\(([^):#\s]+)(?:#[^)]*)?\)`)

// code matches what Markdown shows as it is, links included.
var code = regexp.MustCompile("(?s)```.*?```|`[^`]*`")

// copyManual keeps each file at its path in the checkout, so that links resolve.
func copyManual(dir string) error {
	files := []string{"README.md"}
	for i := 0; i < len(files); i++ {
		name := files[i]
		text, err := copyFile(filepath.Join(dir, name), name)
		if err != nil {
			return err
		}
		if filepath.Ext(name) != ".md" {
			continue
		}
		for _, link := range localLink.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target := filepath.Join(filepath.Dir(name), link[1])
			if !filepath.IsLocal(target) {
				return fmt.Errorf("%s links to %s, which is outside the checkout", name, link[1])
			}
			if !slices.Contains(files, target) {
				files = append(files, target)
			}
		}
	}
	return nil
}

var licenseName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)([.-]|$)`)

// copyLicenses fails for a module without a license, which may not be shipped.
func copyLicenses(dir string) error {
	modules, err := linkedModules()
	if err != nil {
		return err
	}
	for module, home := range modules {
		files, err := os.ReadDir(home)
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(files, func(f os.DirEntry) bool { return !licenseName.MatchString(f.Name()) })
		if len(files) == 0 {
			return fmt.Errorf("%s has no license in %s", module, home)
		}
		for _, f := range files {
			if _, err := copyFile(filepath.Join(dir, module, f.Name()), filepath.Join(home, f.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// linkedModules returns the directory of each module that is in the program on
// some system, by its path. Go's own library is "go".
func linkedModules() (map[string]string, error) {
	const format = `{{if .Standard}}go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	modules := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		cmd := exec.Command("go", "list", "-deps", "-f", format, "./cmd/binspect")
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
		list, err := cmd.Output()
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(list)) {
			module, home, _ := strings.Cut(strings.TrimSpace(line), " ")
			modules[module] = home
		}
	}
	return modules, nil
}

// copyFile returns what it copied.
func copyFile(to, from string) ([]byte, error) {
	data, err := os.ReadFile(from)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return nil, err
	}
	return data, os.WriteFile(to, data, 0o644)
}
