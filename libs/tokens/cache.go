package tokens

import (
	"hash/maphash"
	"strings"
	"sync"
)

// These bound the cache to some tens of megabytes in a process that runs for long.
const (
	shardCount    = 64
	maxShardParts = 2048
	maxPartBytes  = 128
)

// The cache of counts is split so that goroutines seldom wait for one another.
var (
	shards [shardCount]shard
	seed   = maphash.MakeSeed()
)

type shard struct {
	mu     sync.Mutex
	counts map[string]int
}

func shardOf(part string) *shard { return &shards[maphash.String(seed, part)%shardCount] }

func (s *shard) load(part string) (int, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, ok := s.counts[part]
	return n, ok
}

// store starts afresh when the shard is full; the common parts soon come back.
func (s *shard) store(part string, n int) {
	if len(part) > maxPartBytes {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts == nil || len(s.counts) == maxShardParts {
		s.counts = map[string]int{}
	}
	s.counts[strings.Clone(part)] = n // A clone does not keep the whole text alive.
}
