package canary

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
	"github.com/pelletier/go-toml/v2"

	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// MaxSaved is the number of tokens that can be added. Each is searched for in every outbound call.
const MaxSaved = 1000

const savedVersion = 1

var (
	// ErrNotFound means that no token has the id.
	ErrNotFound = errors.New("canary not found")
	// ErrFull means that MaxSaved tokens have been added.
	ErrFull = fmt.Errorf("at most %d canaries can be added", MaxSaved)
)

// RuleFile is canary.toml.
var RuleFile = rulefile.Kind[ruleFile]{Name: "canary.toml", BuiltIn: func() (f ruleFile) {
	f.SetDefaults()
	return f
}}

type ruleFile struct {
	Canary struct {
		Enabled bool    `toml:"enabled"`
		Tokens  []Token `toml:"tokens,omitempty"`
	} `toml:"canary" rule:"required"`
}

// SetDefaults keeps the filter on when a user's file lists tokens and says no more.
func (f *ruleFile) SetDefaults() { f.Canary.Enabled = true }

// Check finds the tokens that have no value.
func (f *ruleFile) Check() (flaws []rulefile.Flaw) {
	for i, token := range f.Canary.Tokens {
		if token.Value == "" {
			flaws = append(flaws, rulefile.Flaw{At: fmt.Sprintf("canary.tokens[%d].value", i), Cause: "an empty value never matches", Harm: rulefile.SpoilsRule})
		}
	}
	return flaws
}

type savedFile struct {
	Version int     `toml:"version" rule:"required"`
	Tokens  []Token `toml:"tokens"`
}

// Registry holds the tokens of the rule file, and those added by command or API, which it saves. Several processes
// may share the saved file: each sees the others' changes at its next call. It is safe for concurrent use.
type Registry struct {
	// Enabled says whether the registry is to score calls.
	Enabled bool
	path    string
	files   rulefile.Loader

	mu       sync.Mutex // guards the rest; the slices are replaced, never changed
	declared []Token    // from the rule file, which the registry never writes
	saved    []Token
	all      []Token
	seen     fs.FileInfo // of the saved file when it was last read; nil if it was absent
	fault    error       // of that reading
}

// Load reads canary.toml. Added tokens are kept in the file at savedPath.
func Load(files rulefile.Loader, savedPath string) *Registry {
	rules := RuleFile.Load(files).Canary
	return &Registry{Enabled: rules.Enabled, path: savedPath, files: files, declared: rules.Tokens, all: rules.Tokens}
}

// Tokens lists the rule file's tokens and then the added ones. The caller must not change them. When the saved file is
// unusable, the error says why and the list has the tokens last read from it.
func (r *Registry) Tokens() ([]Token, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if current, _ := os.Stat(r.path); !sameVersion(current, r.seen) {
		if r.reload(); r.fault != nil {
			r.files.Tell(rulefile.Fault{Text: r.fault.Error(), Disabling: true})
		}
	}
	return r.all, r.fault
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

func (r *Registry) reload() {
	r.seen, _ = os.Stat(r.path)
	file, err := rulefile.Read[savedFile](r.path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if err == nil && file.Rules.Version > savedVersion {
		err = fmt.Errorf("%s has version %d, and this program reads version %d", r.path, file.Rules.Version, savedVersion)
	}
	if r.fault = err; err == nil {
		r.saved = file.Rules.Tokens
		r.all = slices.Concat(r.declared, r.saved)
	}
}

// Has reports whether some token has this id.
func (r *Registry) Has(id string) bool {
	tokens, _ := r.Tokens() // the change that follows meets the same error
	return slices.ContainsFunc(tokens, hasID(id))
}

// Declared reports whether the rule file has a token with this id, which will be back after a restart.
func (r *Registry) Declared(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.declared, hasID(id))
}

func hasID(id string) func(Token) bool {
	return func(t Token) bool { return strings.EqualFold(t.ID, id) }
}

// Add registers a token under a new id.
func (r *Registry) Add(label, value string) (Token, error) {
	token := Token{ID: uuid.NewString(), Label: label, Value: value}
	return token, r.change(func() error {
		if len(r.saved) >= MaxSaved {
			return ErrFull
		}
		return r.save(append(slices.Clone(r.saved), token))
	})
}

// Rotate replaces the token that has the id by one with the same label, newID and value.
func (r *Registry) Rotate(id, newID, value string) (Token, error) {
	token := Token{ID: newID, Value: value}
	err := r.change(func() error {
		if i := slices.IndexFunc(r.all, hasID(id)); i >= 0 {
			token.Label = r.all[i].Label
		}
		return r.replace(id, token)
	})
	return token, err
}

// Remove unregisters the token that has the id.
func (r *Registry) Remove(id string) error {
	return r.change(func() error { return r.replace(id) })
}

func (r *Registry) replace(id string, with ...Token) error {
	if !slices.ContainsFunc(r.all, hasID(id)) {
		return ErrNotFound
	}
	if err := r.save(append(slices.DeleteFunc(slices.Clone(r.saved), hasID(id)), with...)); err != nil {
		return err
	}
	r.declared = slices.DeleteFunc(slices.Clone(r.declared), hasID(id))
	return nil
}

// change runs edit on the latest saved tokens, with other processes kept out.
func (r *Registry) change(edit func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer atomicfile.Lock(r.path)()
	if r.reload(); r.fault != nil {
		return r.fault
	}
	defer r.reload()
	return edit()
}

func (r *Registry) save(tokens []Token) error {
	text, err := toml.Marshal(savedFile{Version: savedVersion, Tokens: tokens})
	if err != nil {
		return err
	}
	return atomicfile.Write(r.path, text)
}
