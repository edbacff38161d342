package history

import "slices"

// mostPeers bounds the time of a forecast, so that to forecast each of a study's trials does not take quadratic time.
const mostPeers = 100

// ForecastPeers is the part of a study that is enough for a stopped trial's forecast: the latest trials that ran
// to their end, are feasible and have a curve.
func (s *Snapshot) ForecastPeers() *Snapshot {
	peers := &Snapshot{Definition: s.Definition, Encoding: s.Encoding, Outcomes: s.Outcomes}
	for i, t := range slices.Backward(s.Trials) {
		o := s.Observations[i]
		if len(t.Curves) > 0 && o.Measured && o.Feasible {
			peers.Trials = append(peers.Trials, t)
			peers.Observations = append(peers.Observations, o)
		}
		if len(peers.Trials) == mostPeers {
			break
		}
	}
	return peers
}
