package main

import (
	"runtime/debug"
	"runtime/metrics"
)

// collector paces the garbage collector. A collection costs time for the pointers in the heap, and the tables
// of a large graph have none. So the larger their share, the less garbage is left to pile up beside them.
type collector struct{ percent uint64 }

const (
	laxestPercent, strictestPercent = 50, 5
	negligibleGarbage               = 16 << 20
)

// pace suits the collector to the present heap.
func (c *collector) pace() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	if percent := garbagePercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()); percent != c.percent {
		c.percent = percent
		debug.SetGCPercent(int(percent))
	}
}

// garbagePercent allows twice as much garbage as there are bytes to scan.
func garbagePercent(live, withPointers uint64) uint64 {
	return min(max(100*(negligibleGarbage+2*withPointers)/(live+1), strictestPercent), laxestPercent)
}
