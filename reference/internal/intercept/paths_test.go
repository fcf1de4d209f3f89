package intercept

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// opened runs a script, and returns what each open for appending was taken to mean.
func (r *trial) opened(script string) (paths []Path) {
	status, output := r.shell(script)
	require.Zero(r, status, output)
	for _, op := range r.ops {
		if open, isOpen := op.(Open); isOpen && open.Access() == Append {
			paths = append(paths, open.Path)
		}
	}
	return paths
}

func TestPathsAreTheTraceesOwn(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare(`mkdir sub; touch sub/file sub/gone; ln -s sub/new dangling`)
		got := r.opened(`: >> dangling; cd sub; exec 5< file 6< gone; rm gone; : >> /proc/self/cwd/file; : >> /dev/fd/5
			: >> /proc/thread-self/fd/6; : >> /proc/self/comm; : >> /proc/thread-self/comm; echo | : >> /dev/stdin; : >> "$(printf 'caf\351')"`)
		assert.Equal(r, []Path{
			r.missing("sub/new"), r.existing("sub/file"), r.existing("sub/file"), r.existing("sub/gone"),
			{Name: "/proc/self/comm", Exists: true}, {Name: "/proc/self/comm", Exists: true}, {Name: "/proc/self/fd/0", Exists: true}, r.missing("sub/caf\xe9"),
		}, got)
	})
}

func needNamespaces(t *testing.T) {
	if output, err := exec.Command("unshare", "-Urmpf", "--mount-proc", "true").CombinedOutput(); err != nil {
		t.Skipf("needs user namespaces: %v: %s", err, output)
	}
}

func TestMountsAndRootsDisguiseNothing(t *testing.T) {
	needNamespaces(t)
	bothWays(t, func(r *trial) {
		r.prepare(`mkdir -p "real dir" alias private jail/usr; touch "real dir/file" jail/inside; ln -s /inside jail/link
			for d in bin lib lib64; do ln -s usr/$d jail/$d; done`)
		got := r.opened(`unshare -Urmpf --mount-proc sh -ec '
			mount --bind "real dir" alias; : >> alias/file; : >> alias/new
			exec 5< alias/file; : >> /proc/self/fd/5; : >> /proc/self/comm
			mount -t tmpfs none private; : >> private/own
			mount --rbind /usr jail/usr; /usr/sbin/chroot jail /bin/sh -c ": >> /../link"'`)
		assert.Equal(r, []Path{
			r.existing("real dir/file"), r.missing("real dir/new"), r.existing("real dir/file"),
			{Name: "/proc/self/comm", Exists: true}, {Name: r.at("private/own"), Private: true}, r.existing("jail/inside"),
		}, got)
	})
}

func init() {
	programs["go deep"] = func() error {
		for range deepLevels {
			if err := errors.Join(os.Mkdir(longEntry, 0o700), os.Chdir(longEntry)); err != nil {
				return err
			}
		}
		_, listErr := os.ReadDir(".")
		_, readErr := os.ReadFile("../../secret")
		fmt.Print(listErr, "; ", readErr, "; ", os.WriteFile("new", nil, 0o600), "; ", os.Rename("../../folder", "../../moved"))
		return errors.Join(os.Mkdir("empty", 0o700), os.Remove("empty"))
	}
}

const deepLevels = 22

var longEntry = strings.Repeat("d", 250)

func TestOnlyFoldersMayLieBeyondPathMax(t *testing.T) {
	bothWays(t, func(r *trial) {
		deepest := strings.Repeat(longEntry+"/", deepLevels)
		r.decide = func(event *Event) Verdict {
			if op, isList := event.Op.(List); isList && op.Path == r.existing(deepest) {
				root, err := os.OpenRoot(r.dir)
				require.NoError(r, err)
				defer root.Close()
				above := strings.Repeat(longEntry+"/", deepLevels-2)
				require.NoError(r, errors.Join(root.WriteFile(above+"secret", nil, 0o600), root.MkdirAll(above+"folder", 0o700)))
			}
			return Allow()
		}
		assert.Equal(r, "<nil>; open ../../secret: file name too long; open new: file name too long; "+
			"rename ../../folder ../../moved: file name too long", r.play("go deep"))
		assert.Contains(r, r.ops, Mkdir{r.missing(deepest + "empty")})
	})
}

func TestAFolderThatBecomesALinkIsJudgedAsItsTarget(t *testing.T) {
	for _, swap := range []string{"rm -r plain; ln -s secret plain", "mv plain old; mv link plain"} {
		bothWays(t, func(r *trial) {
			r.prepare(`mkdir plain secret; touch plain/f secret/f; ln -s secret link`)
			status, output := r.shell(`: < plain/f; ` + swap + `; : < plain/f`)
			require.Zero(r, status, output)
			assert.Equal(r, Open{Path: r.existing("secret/f")}, r.ops[len(r.ops)-1])
			assert.Len(r, slices.DeleteFunc(r.ops, func(op Op) bool { return !reflect.DeepEqual(op, Open{Path: r.existing("plain/f")}) }), 1)
		})
	}
}
