package sarif

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// inputURI returns the URI of a path on this system.
func inputURI(name string) string { return uri(filepath.ToSlash(name)) }

// sourceURI returns the URI of a path that a compiler recorded, on whatever system.
func sourceURI(name string) string { return uri(strings.ReplaceAll(name, `\`, "/")) }

// uri takes a path with forward slashes. Code scanning matches URIs as text, so
// none has a "." or ".." in it.
func uri(name string) string {
	if strings.HasPrefix(path.Clean(name), "../") {
		name = resolve(name)
	}
	u := url.URL{Scheme: "file"}
	switch {
	case strings.HasPrefix(name, "//"): // a Windows share
		host, rest, _ := strings.Cut(name[len("//"):], "/")
		u.Host, u.Path = host, path.Join("/", rest)
	case strings.Index(name, ":/") == 1: // a Windows drive
		drive, rest, _ := strings.Cut(name, "/")
		u.Path = "/" + drive + path.Join("/", rest)
	case path.IsAbs(name):
		u.Path = path.Clean(name)
	default:
		u = url.URL{Path: path.Clean(name)}
	}
	return u.String()
}

// resolve makes a path that leaves the working directory absolute, unless it
// comes back into it.
func resolve(name string) string {
	here, err := os.Getwd()
	if err != nil {
		return name
	}
	return strings.TrimPrefix(filepath.ToSlash(filepath.Join(here, name)), filepath.ToSlash(here)+"/")
}
