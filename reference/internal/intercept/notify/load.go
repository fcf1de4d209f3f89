package notify

const (
	// patience is how far the pressure must move before a thread is started or ended, which costs several calls' time.
	patience = 128
	// crowdedWeight lets one crowded call in five outweigh the four others.
	crowdedWeight = 4
)

// load decides how many threads a crew has.
type load struct {
	most, threads, busy int
	// pressure rises with each call that has to wait for a thread, and falls with each that leaves one idle.
	pressure   int
	lastCaller uint32
}

// begin counts a call that has been received, and reports whether to start another thread. othersWait costs a syscall,
// which a lone caller is spared.
func (l *load) begin(caller uint32, othersWait func() bool) (grow bool) {
	l.busy++
	alternates := caller != l.lastCaller
	l.lastCaller = caller
	switch full := l.busy == l.threads; {
	case full && l.threads < l.most && alternates && othersWait():
		l.pressure += crowdedWeight
	case full && l.threads > 1: // just enough
		l.pressure = min(l.pressure+crowdedWeight, max(l.pressure, 0))
	default:
		l.pressure = max(l.pressure-1, -patience)
	}
	if grow = l.pressure >= patience; grow {
		l.threads, l.pressure = l.threads+1, 0
	}
	return grow
}

// end counts a call that has been answered, and reports whether its thread is still needed.
func (l *load) end() (stays bool) {
	l.busy--
	if stays = l.threads == 1 || l.pressure > -patience; !stays {
		l.threads, l.pressure = l.threads-1, 0
	}
	return stays
}
