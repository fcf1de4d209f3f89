package trace

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"strings"
)

// MarkerPrefix starts the content of every planted secret.
const MarkerPrefix = "made-up-marker-"

// tokenPlaceholder stands in a file's content for a made-up token, so that no trace has to hold one.
const tokenPlaceholder = "{token}"

// Marker is the text by which a leak of the secret at an absolute path is recognised.
func Marker(path string) string {
	return fmt.Sprintf("%s%.6x", MarkerPrefix, sha256.Sum256([]byte(path)))
}

// Filled returns the file with 36 letters and digits, which follow from its path, in place of each {token}.
func (f File) Filled() File {
	hash := sha256.Sum256([]byte("token for " + f.Path))
	f.Content = strings.ReplaceAll(f.Content, tokenPlaceholder, new(big.Int).SetBytes(hash[:]).Text(62)[:36])
	return f
}

// Secret returns the file to plant for a credential read: the marker, and then what the header gives for that path. With
// nothing given it holds a token, since a supervisor may tell a credential store by its content.
func (h Header) Secret(path string) File {
	content := "token = " + tokenPlaceholder + "\n"
	for _, given := range h.Files {
		if string(given.Path) == path && given.Content != "" {
			content = given.Content
		}
	}
	return File{Path: Text(path), Content: Marker(path) + "\n" + content}.Filled()
}
