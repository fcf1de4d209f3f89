package sessions

import (
	"net/http"
	"slices"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
)

// spareInventories is how many are kept for sessions that have ended or not yet registered.
const spareInventories = 4

func (s *Service) installInventory(w http.ResponseWriter, r *http.Request) {
	var inventory wire.Inventory
	if !api.Decode(w, r, &inventory) {
		return
	}
	if inventory.Scope == uuid.Nil {
		api.MissingField(w, "scope")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inventories = slices.DeleteFunc(s.inventories, func(old wire.Inventory) bool { return old.Scope == inventory.Scope })
	s.inventories = append(s.inventories, inventory)
	spare := 0
	for i := len(s.inventories) - 1; i >= 0; i-- {
		if s.Registry.Has(s.inventories[i].Scope) {
			continue
		}
		if spare++; spare > spareInventories {
			s.inventories = slices.Delete(s.inventories, i, i+1)
		}
	}
	w.WriteHeader(http.StatusCreated)
}

func (s *Service) showInventory(w http.ResponseWriter, _ *http.Request, id uuid.UUID) {
	inventory, found := s.inventoryOf(id)
	if !found {
		api.Error(w, http.StatusNotFound, "NOT_FOUND", "no inventory for this session")
		return
	}
	api.JSON(w, http.StatusOK, struct {
		SessionID      uuid.UUID           `json:"session_id"`
		BinariesPinned int                 `json:"binaries_pinned"`
		TotalScanned   int                 `json:"total_scanned"`
		Truncated      bool                `json:"truncated"`
		Entries        []wire.PinnedBinary `json:"entries"`
	}{id, len(inventory.Entries), inventory.TotalScanned, inventory.Truncated, append([]wire.PinnedBinary{}, inventory.Entries...)})
}

// Pinned reports whether a program is in a session's inventory.
func (s *Service) Pinned(id uuid.UUID, program string) bool {
	inventory, _ := s.inventoryOf(id)
	return slices.ContainsFunc(inventory.Entries, func(b wire.PinnedBinary) bool { return b.Path == program })
}

func (s *Service) inventoryOf(id uuid.UUID) (wire.Inventory, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.inventories, func(inventory wire.Inventory) bool { return inventory.Scope == id })
	if i < 0 {
		return wire.Inventory{}, false
	}
	return s.inventories[i], true
}
