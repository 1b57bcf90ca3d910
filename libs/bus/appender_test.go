package bus

import (
	"context"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
)

func TestAnAppendIsAcknowledgedOnlyByItsOwnReply(t *testing.T) {
	err := Run(t.Context(), Config{Dir: t.TempDir(), NoSync: true}, func(_ context.Context, b *Bus) error {
		// In place of a stream, this sends the replies that the message lists.
		if _, err := b.conn.Subscribe("stream", func(msg *nats.Msg) {
			for reply := range strings.FieldsSeq(string(msg.Data)) {
				_ = msg.Respond([]byte(reply)) // A lost one fails the test.
			}
		}); err != nil {
			return err
		}
		a := b.Appender()
		for _, c := range []struct {
			subject, replies string
			want             uint64
		}{
			{"stream", `{"seq":1}`, 1},
			{"stream", `{"seq":1} {"seq":2}`, 0},
			{"stream", `{"seq":3}`, 3},
			{"stream", `{"error":{},"seq":4} {"seq":5}`, 0},
			{"stream", `{"seq":6}`, 6},
			{"nowhere", `{"seq":7}`, 0},
		} {
			if got, ok := a.Append(nats.Msg{Subject: c.subject, Data: []byte(c.replies)}); got != c.want || ok != (c.want > 0) {
				t.Errorf("the replies %s gave %d, %t", c.replies, got, ok)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
