package api

import (
	"net/http"
	"sync"

	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/instance"
	"grith-conformance/reference/internal/wire/version"
)

// PairingRoutes trade a single-use code for the dashboard token, so that the token itself is
// never printed or put in a link.
func PairingRoutes(dashboardToken string) []Route {
	p := &pairing{token: dashboardToken}
	return []Route{
		{wire.MintPairCode, IPC, p.mint},
		{"POST /api/dashboard/pair", OwnProof, p.redeem},
	}
}

type pairing struct {
	token string

	mu   sync.Mutex // guards code
	code string     // the one that is live, or empty
}

func (p *pairing) mint(w http.ResponseWriter, _ *http.Request) {
	code := instance.RandomHex(16)
	p.mu.Lock()
	p.code = code
	p.mu.Unlock()
	JSON(w, http.StatusOK, wire.PairCode{Code: code})
}

func (p *pairing) redeem(w http.ResponseWriter, r *http.Request) {
	var request wire.PairCode
	if !Decode(w, r, &request) {
		return
	}
	if !p.spend(request.Code) {
		Error(w, http.StatusUnauthorized, "PAIR_CODE_INVALID", version.Hint("the pairing code is wrong or was used; run: grith dashboard pair"))
		return
	}
	JSON(w, http.StatusOK, map[string]string{"token": p.token})
}

func (p *pairing) spend(code string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	live := matches(code, p.code)
	if live {
		p.code = ""
	}
	return live
}
