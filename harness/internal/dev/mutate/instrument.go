package mutate

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// coverageFile has a byte for each block. It is mapped into every process of the instrumented reference, so that, unlike
// with Go's own counters, one that is killed has still left its marks. Supervisors ignore files under /tmp/.*.
const coverageFile = "/tmp/.coverage"

const probePath = "reference/internal/coverprobe/probe.go"

const probeSource = `package coverprobe

import "syscall"

var Marks = func() []byte {
	fd, _ := syscall.Open(%q, syscall.O_RDWR|syscall.O_CREAT, 0o600)
	defer syscall.Close(fd)
	const size = %d
	if syscall.Ftruncate(fd, size) == nil {
		if marks, err := syscall.Mmap(fd, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED); err == nil {
			return marks
		}
	}
	return make([]byte, size)
}()
`

// block is a run of statements that execute together.
type block struct {
	File string
	// Start and End are line*columnsPerLine + column.
	Start, End int
	Statements int
}

const columnsPerLine = 1 << 16

// instrument returns the overlay that makes the reference mark the blocks it runs, as `go tool cover` divides them.
func (b *builder) instrument(ctx context.Context, sources []string) (map[string]string, []block, error) {
	tool, err := b.goCommand(ctx, "tool", "-n", "cover")
	if err != nil {
		return nil, nil, err
	}
	counter := regexp.MustCompile(`COVERAGE\.Count\[(\d+)\]`)
	position := regexp.MustCompile(`(?m)^\t\t(\d+), (\d+), (0x[0-9a-f]+), // \[\d+\]$`)
	statements := regexp.MustCompile(`(?m)^\t\t(\d+), // \d+$`)
	number := func(text string) int {
		value, _ := strconv.ParseInt(text, 0, 64) // the patterns admit only numbers
		return int(value)
	}
	files := map[string]string{}
	var blocks []block
	for _, path := range sources {
		cover := exec.CommandContext(ctx, strings.TrimSpace(tool), "-mode=set", "-var=COVERAGE", path)
		cover.Dir = b.root
		output, err := cover.Output()
		if err != nil {
			return nil, nil, fmt.Errorf("go tool cover %s: %w", path, err)
		}
		code, table, _ := strings.Cut(string(output), "\nvar COVERAGE = struct")
		first, counts := len(blocks), statements.FindAllStringSubmatch(table, -1)
		for i, p := range position.FindAllStringSubmatch(table, -1) {
			columns := number(p[3])
			blocks = append(blocks, block{path, number(p[1])*columnsPerLine + columns&0xffff, number(p[2])*columnsPerLine + columns>>16, number(counts[i][1])})
		}
		if len(blocks) > first {
			code = withImport(code, "coverprobe")
			files[path] = counter.ReplaceAllString(code, fmt.Sprintf("coverprobe.Marks[%d+$1]", first))
		}
	}
	files[probePath] = fmt.Sprintf(probeSource, coverageFile, len(blocks))
	return files, blocks, nil
}

// withImport adds a package of the reference to a file's imports, and moves no line.
func withImport(code, name string) string {
	end := regexp.MustCompile(`(?m)^package \w+`).FindStringIndex(code)[1]
	return splice{end, end, fmt.Sprintf("; import %q", "grith-conformance/"+internalDir+name)}.applyTo(code)
}
