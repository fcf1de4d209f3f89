package protect

import (
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/layout"
)

// CheckOverlay finds an overlay mount through which the user's files could be used under names that nothing recognises.
// A bind mount needs no check, since it is seen through. Containers build their overlays of caches and system folders.
func (p *Protections) CheckOverlay(layers []string) gate.Escalation {
	for _, layer := range layers {
		at := p.Layout.Locate(layer)
		if paths.Within(p.gate.Home, layer) || at.StoreAt().Place != nil || at.Zone != layout.Elsewhere && !at.Zone.Disposable() {
			e := gate.Protection("overlay", "what is in "+layer+" could be used unseen")
			e.Approval = "overlay of " + layer
			return e
		}
	}
	return gate.Escalation{}
}
