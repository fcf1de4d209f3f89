// Package dashboard serves the daemon's web page. The files under web/ are served as they are written: there is no
// build step, and nothing is loaded from anywhere else.
package dashboard

import (
	"embed"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/api"
)

//go:embed web
var embedded embed.FS

const (
	index = "index.html"

	// The page holds the token that approves calls, and shows text that an agent chose.
	ownPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; " + noFraming
	noFraming = "frame-ancestors 'none'"
)

// Routes serves the built-in dashboard, or the one in server.dashboard_dir if that holds an index.html.
func Routes(cfg *config.Config) []api.Route {
	files, policy := replacement(cfg), noFraming
	if files == nil {
		files, _ = fs.Sub(embedded, "web") // the name is valid
		policy = ownPolicy
	}
	return []api.Route{{Pattern: "GET /", Access: api.Page, Handler: func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		// A path that names no file is one of the page's own views.
		if path.Ext(name) == "" {
			name = index
		}
		if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeFileFS(w, r, files, name)
	}}}
}

// replacement returns the user's own dashboard, or nil. The shipped setting is ignored: it is relative, so it would
// serve whatever an agent had left in the project in which the daemon happened to start.
func replacement(cfg *config.Config) fs.FS {
	dir := cfg.Server.DashboardDir
	if dir == "" || dir == "dashboard/dist" {
		return nil
	}
	root, err := os.OpenRoot(cfg.Paths.Expand(dir))
	if err != nil {
		return nil
	}
	if _, err := root.Stat(index); err != nil {
		_ = root.Close()
		return nil
	}
	return root.FS()
}
