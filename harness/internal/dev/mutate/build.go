package mutate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const referencePackage = "./reference/cmd/grith-ref"

// builder builds the reference of a checkout, with files replaced.
type builder struct {
	root string
	// scratch holds the builds. The world's user must be able to run them.
	scratch string
	// original is the path of the reference as it is.
	original string
}

func (b *builder) goCommand(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = b.root, append(os.Environ(), "CGO_ENABLED=0")
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, complaints.Bytes())
	}
	return string(output), nil
}

// sources lists the Go files that go into the reference on this machine.
func (b *builder) sources(ctx context.Context) ([]string, error) {
	const format = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`
	listing, err := b.goCommand(ctx, "list", "-deps", "-f", format, referencePackage)
	files := strings.Fields(strings.ReplaceAll(listing, "grith-conformance/", ""))
	return slices.DeleteFunc(files, func(file string) bool { return !strings.HasPrefix(file, "reference/") }), err
}

// build returns the path of a program, in a folder of its own that the caller removes.
func (b *builder) build(ctx context.Context, files map[string]string) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, "grith-ref")
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for path, content := range files {
		replacement := filepath.Join(dir, strings.ReplaceAll(path, "/", "-"))
		overlay.Replace[filepath.Join(b.root, path)] = replacement
		if err := os.WriteFile(replacement, []byte(content), 0o644); err != nil {
			return program, err
		}
	}
	description, err := json.Marshal(overlay)
	if err != nil {
		return program, err
	}
	if err := os.WriteFile(program+".json", description, 0o644); err != nil {
		return program, err
	}
	// Optimising and debug data would take most of the time of a build that lives for seconds. A stamp of the commit
	// would change the program's hash, by which the coverage is cached.
	_, err = b.goCommand(ctx, "build", "-trimpath", "-buildvcs=false", "-overlay", program+".json", "-gcflags=grith-conformance/...=-N -l -dwarf=false",
		"-ldflags=-s -w", "-o", program, referencePackage)
	return program, err
}

// install is build for a program that needs no compiler.
func (b *builder) install(content []byte) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, "grith-ref")
	return program, os.WriteFile(program, content, 0o755)
}

// patchEmbedded makes, without the compiler, the program that differs by one embedded table of unchanged length.
func (b *builder) patchEmbedded(files map[string]string) ([]byte, bool) {
	for path, changed := range files {
		if len(files) > 1 || filepath.Ext(path) != ".toml" {
			break
		}
		table, tableErr := os.ReadFile(filepath.Join(b.root, path))
		program, programErr := os.ReadFile(b.original)
		if tableErr == nil && programErr == nil && len(table) == len(changed) && bytes.Count(program, table) == 1 {
			return bytes.Replace(program, table, []byte(changed), 1), true
		}
	}
	return nil, false
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
